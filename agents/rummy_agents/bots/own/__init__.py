"""Networks of one's own: any torch module, as a bot. Only `network` and `bot` need torch."""
