"""The optional image model, SigLIP (Zhai et al. 2023), run in NumPy."""
