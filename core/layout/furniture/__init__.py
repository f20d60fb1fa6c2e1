"""The joint search, which arranges the most important groups together."""
