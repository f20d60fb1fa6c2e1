"""Carrying painted control maps from an example to a target."""
