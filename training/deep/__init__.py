"""Trains exported networks further, each taught by its old self."""
