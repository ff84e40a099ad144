"""A package, so that its tests can share one browser that closes after the last of them."""
