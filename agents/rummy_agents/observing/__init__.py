"""Observations made ready for other people's networks."""
