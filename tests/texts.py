"""Texts that many tests share."""

BEES = (
    "Our school keeps bees. The bees live in two hives on the roof. "
    "Each hive gives ten jars of honey. We sell the jars at the spring fair."
)
