"""Run the three jobs on the example scenes, and write a .blend and a before-and-after picture to build/demo/."""
