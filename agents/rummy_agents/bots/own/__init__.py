"""Networks of one's own: any torch module, as a bot. `file` and `inputs` need no torch."""
