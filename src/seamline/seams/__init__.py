"""Seam strength, flags, the score and suggested moves."""
