"""Frozen transformers, behind one protocol."""
