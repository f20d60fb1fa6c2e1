"""What is studied once for all targets: the example's stacks, their roles and groups, and how they stand."""
