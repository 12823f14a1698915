"""The motion model's training, from hands' joints over time."""
