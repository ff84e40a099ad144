"""Plumbing that the four packages share. Nothing here knows Rummy, and none of it is public."""
