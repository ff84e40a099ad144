"""Where Python meets the engine: checking what goes into a game, and reading what comes out."""
