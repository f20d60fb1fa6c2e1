"""Understands a scene: its floors, walls and items, and what rests on what. World coordinates, in metres.

The modules here are the plain types. The packages below work them out, and `rooms.finder` is where to start.
"""
