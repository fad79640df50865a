"""Seating players in matches: queues, rooms and reservations."""
