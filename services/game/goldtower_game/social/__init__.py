"""Social features: chat phrases, blocks and reports."""
