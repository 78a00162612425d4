"""Worlds out to files, and files into worlds. The writers of each format are in `renderer.exports`."""
