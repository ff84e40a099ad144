"""Compiled parts of the trainer."""
