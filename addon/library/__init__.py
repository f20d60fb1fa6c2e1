"""Folders of assets: reading their files in worker processes, and keeping their indexes."""
