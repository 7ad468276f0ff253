"""The live page and the HTTP API: thin wrappers around `check` and a trained scorer."""
