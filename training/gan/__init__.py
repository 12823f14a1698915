"""The GAN that redraws a hand in another pose."""
