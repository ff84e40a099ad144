"""Cards and moves as text: how they are written, and how what people write is read."""
