"""A module for each command. Each imports the game only when run, to keep `--help` quick."""
