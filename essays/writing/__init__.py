"""Setting assignments, writing essays and handing them in."""
