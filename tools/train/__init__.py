"""Trains and measures the models in pretrained/. None of this is shipped."""
