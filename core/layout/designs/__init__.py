"""The design of an example: its units, the rules by which they repeat, and how each rule is laid on a target."""
