"""What only tests share. What the tools need too is in tools/fixtures."""
