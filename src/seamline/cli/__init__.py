"""The `seamline` command: thin wrappers around the Python API."""
