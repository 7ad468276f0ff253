"""Seamline inside data pipelines: Ray Data and datatrove."""
