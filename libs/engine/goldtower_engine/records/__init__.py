"""Records of whole games: writing, replaying and verifying them."""
