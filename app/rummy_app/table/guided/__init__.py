"""A newcomer's first round: a fixed deal, and a lesson at each move."""
