"""Process-level services: exit codes, localization, directories and the event loop."""
