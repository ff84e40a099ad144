"""Learning what a finished bot's moves are worth, so that it can review games."""
