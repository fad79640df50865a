"""The browser client, and its gateway to the game service."""
