"""The rules, the scoring and the rewards, as functions of one game.

Nothing here checks its input: `Game` and `BatchEnv` do.
"""
