"""The panels for the meeting app and for life in the background."""
