"""What a check of a model found. It needs no extra, so that its class can always be imported."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ExportCheck:
    """How an ONNX model compares with a bot, on positions from real games. It prints as a line."""

    bot: str
    """The bot's name."""
    positions: int
    """How many were compared."""
    differing: int
    """Those in which an output is off by over 0.001, or an illegal move has a probability."""
    other_moves: int
    """Those in which the model's best move is not one of the bot's best."""
    largest_difference: float
    """In any probability or value."""

    @property
    def passed(self) -> bool:
        """Whether no position differs, which `export` asks of every model that it writes."""
        return self.differing == 0

    def __str__(self) -> str:
        if self.passed:
            return (
                f"the ONNX model matches {self.bot} in all {self.positions:,} positions, "
                f"to within {self.largest_difference:.2g}"
            )
        return (
            f"the ONNX model differs from {self.bot} in {self.differing:,} of {self.positions:,} "
            f"positions, by up to {self.largest_difference:.2g}, and has another best move in "
            f"{self.other_moves:,}"
        )
