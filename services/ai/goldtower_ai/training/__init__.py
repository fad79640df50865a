"""Learning by self-play: the weights of the playout policy, and the network."""
