"""Where each item of an example goes on a target."""
