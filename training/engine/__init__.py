"""The training loop, and the run that holds its checkpoints."""
