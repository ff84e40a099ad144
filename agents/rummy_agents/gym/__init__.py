"""The Gymnasium environments, in which bots fill the other seats."""
