"""Version 1 of the features: a token for each card, and a context for the position."""
