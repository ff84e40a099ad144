"""Measuring the shipped difficulties, and writing docs/bots.md from the results."""
