"""Set-up, build, training and benchmarks. Not shipped."""
