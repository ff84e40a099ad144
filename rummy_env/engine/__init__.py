"""The compiled rules. Nothing here checks its input: `Game` and `BatchEnv` do."""
