"""Scores of each feature on a folder of real data. Each module is the job `measure-` and its name."""
