"""Who plays: the bot protocol, rule bots, learned bots and their files."""

from rummy_env._support.moved import keep_old_paths

keep_old_paths(__name__)
