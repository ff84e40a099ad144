"""The table as text: moves are typed in notation."""
