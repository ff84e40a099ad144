"""How the engine's functions become machine code, and how one runs over many games."""
