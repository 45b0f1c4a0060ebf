"""Reads the encoder's states with probes that are fitted on model-written essays."""
