"""What a bot can tell a person."""
