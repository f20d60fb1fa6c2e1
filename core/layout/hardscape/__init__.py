"""What is placed first on a lot: houses, ponds and other structures, and the drives and paths that join them."""
