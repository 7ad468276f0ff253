"""Models that judge whether a text follows its context."""
