"""What training and measuring the style distance needs: reading meshes, making sets and copies, scoring."""
