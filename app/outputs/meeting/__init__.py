"""The meeting app's own raised hand and reactions."""
