"""Generation, validation and application of each verb. `phases` has the dispatch table."""
