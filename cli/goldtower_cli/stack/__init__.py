"""All the services on one machine, as child processes."""
