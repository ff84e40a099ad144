"""The same functions of one game on an NVIDIA GPU, a thread to a game. Needs the `cuda` extra."""

CUDA_MAJOR = 13  # the release that the extra compiles with; the driver and torch cannot be older
