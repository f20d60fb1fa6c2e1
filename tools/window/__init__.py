"""Install the zip in a real Blender, and do the three jobs there by simulated mouse."""
