"""How far the coach can be trusted. docs/coach.md gives the results."""
