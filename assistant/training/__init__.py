"""Tuning the embedded model on marked-up sentences."""
