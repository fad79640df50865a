"""`goldtower bot run`: play online with a bot author's move function."""
