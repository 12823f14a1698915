"""One reader for each way in which people label pictures."""
