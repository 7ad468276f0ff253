"""Centres, transitions, segments and their statistics, after Jeon and Strube (2020)."""
