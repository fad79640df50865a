"""Pure formatting of API messages and game views as text."""
