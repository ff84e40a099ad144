"""A table at which people play the bots: `web` shows it in a browser, `terminal` as text."""
