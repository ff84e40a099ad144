"""Bots that are networks: the built-in one, its files, and exported models."""
