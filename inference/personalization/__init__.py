"""The user's corrections and taught gestures."""
