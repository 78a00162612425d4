"""Measured relief, Macro and Micro plans, and boundary commitments."""
