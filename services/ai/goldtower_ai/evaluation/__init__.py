"""The learned evaluation: feature extraction and the value network."""
