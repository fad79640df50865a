"""The screens of a match in progress."""
