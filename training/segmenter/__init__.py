"""The person segmenter: its data, samples, network and training."""
