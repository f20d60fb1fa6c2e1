"""Fits a style model to meshes: for `train-style`, and for `measure-tagging`, whose model must see no building."""
