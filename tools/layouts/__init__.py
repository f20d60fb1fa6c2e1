"""Sample layouts and an independent check of plans, for tests, benchmarks and the study on real rooms."""
