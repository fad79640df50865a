"""The parts of the API contract that use cases share: errors, pagination and common messages."""
