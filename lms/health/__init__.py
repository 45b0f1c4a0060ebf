"""Whether the site can do its work, for a load balancer, for staff and for a visitor."""
