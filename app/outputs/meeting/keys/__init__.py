"""Shortcuts, for where the meeting's buttons cannot be reached. None goes to whatever has the focus."""
