"""`goldtower status`: the dashboard's summary, computed from the services' `/metrics`."""
