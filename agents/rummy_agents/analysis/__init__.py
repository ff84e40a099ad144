"""What a seat can work out from its observation: its hand, and its standing in a match."""
