"""The threads that carry a frame from its source to the recognizer and the outputs."""
