"""From a view that came from outside to a game that agrees with it.

`claims` reads what the view says, `turns` finds gaps in its history, `position` checks the table
and winds it back to where the history begins, and `rebuild` plays that history through the engine,
which judges every move. `offer` and `knocking` add what Gin's first offer and a knock imply.
"""
