"""Playing games and learning from them."""
