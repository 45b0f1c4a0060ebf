"""Registering an LMS, our keys, calls to its services, and its roster."""
