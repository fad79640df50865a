"""Text formatting shared by the commands: names, events, standings and times."""
