"""What the dashboards keep ready."""
