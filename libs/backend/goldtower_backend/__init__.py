"""Code that the services share: settings, logs, metrics and the stores. Not a public API."""
