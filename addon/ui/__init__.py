"""Panels, lists and menus. Nothing is computed while drawing."""
