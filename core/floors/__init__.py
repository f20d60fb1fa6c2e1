"""The one description of a floor, and how it is found in raw geometry."""
