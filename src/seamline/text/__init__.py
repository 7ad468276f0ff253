"""Documents, languages, and damage."""
