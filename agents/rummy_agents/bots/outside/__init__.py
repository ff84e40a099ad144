"""Bots that read a view, answer in text, or run in another process."""
