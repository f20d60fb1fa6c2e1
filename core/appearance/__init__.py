"""What an asset looks like: its materials worked out at points, its colours, and its picture."""
