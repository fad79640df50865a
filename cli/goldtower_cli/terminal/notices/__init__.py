"""Inbox notices and invitations."""
