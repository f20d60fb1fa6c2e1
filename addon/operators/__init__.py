"""Operators: gather, call, report."""
