"""Removing a false alarm by generation, after Cheng et al. (2023)."""
