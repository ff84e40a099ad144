"""Who plays: the bot protocol, rule bots, learned bots and their files."""
