"""Set-up, build, training, measurements and benchmarks. Not shipped."""
