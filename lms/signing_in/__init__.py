"""The forms that take a password: how often they may be tried, and what follows."""
