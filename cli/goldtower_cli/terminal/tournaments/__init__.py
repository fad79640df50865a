"""The tournament commands, and the screen between rounds."""
