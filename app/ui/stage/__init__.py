"""The live picture, and what is shown on and under it."""
