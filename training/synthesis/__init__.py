"""Draws hands, pastes them, and imitates a webcam."""
