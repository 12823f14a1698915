"""Makes training samples from labelled images."""
