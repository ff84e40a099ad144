"""How people use rummy-env: the `rummy` command and the card tables."""
