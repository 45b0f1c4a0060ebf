"""What the dashboards say about play."""
