"""Reads data sets into labelled images."""
