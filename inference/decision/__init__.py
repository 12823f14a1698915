"""From tracked hands and their scores to reactions."""
