"""Finds hands, and follows them from frame to frame."""
