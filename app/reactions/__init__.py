"""What a reaction looks like, and how it is drawn."""
