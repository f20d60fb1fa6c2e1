"""The style distance between meshes (Lun et al. 2015)."""
