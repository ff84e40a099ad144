"""A run on disk: its folder, saved state, logs and plots."""
