"""How bots are made: self-play PPO, and export."""
