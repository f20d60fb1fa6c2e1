"""Timings of every operator and console call. Each module has `run(report, scale)`."""
