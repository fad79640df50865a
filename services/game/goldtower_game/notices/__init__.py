"""Player notifications: the inbox, Web Push and mail."""
