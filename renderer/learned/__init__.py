"""Renderers that are networks. They are given typed state and a camera, and never a pixel of the reference."""
