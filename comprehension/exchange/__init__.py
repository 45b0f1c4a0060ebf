"""Play that goes to, or comes from, another course, site or game."""
