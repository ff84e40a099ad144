"""The same functions of one game on an NVIDIA GPU, a thread to a game. Needs the `cuda` extra."""
