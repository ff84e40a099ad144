"""What lies behind `Record`: a game's deals and moves, and the text that holds them."""
