"""The bots that follow fixed rules."""
