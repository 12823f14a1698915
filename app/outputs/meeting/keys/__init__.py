"""Sends a key to one window, whether or not it has the focus."""
