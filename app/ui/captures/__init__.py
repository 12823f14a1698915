"""The widgets for recording, teaching and reviewing captures."""
