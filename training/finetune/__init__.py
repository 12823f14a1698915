"""Fine-tuning on a tester's captures: refits the last layer of the networks that name a pose."""
