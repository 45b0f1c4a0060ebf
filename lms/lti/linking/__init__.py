"""Ties the links of an LMS to activities, through deep linking and course copies."""
