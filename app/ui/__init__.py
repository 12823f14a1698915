"""The window and its parts. All of it runs on the GUI thread."""
