"""The false alarm study of Cheng et al. (2023)."""
