"""Panels, lists, menus and overlays. Nothing is computed while drawing."""
