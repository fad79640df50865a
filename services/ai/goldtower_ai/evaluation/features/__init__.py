"""Encodes a position as the network's input features. Compiled together with the engine."""
