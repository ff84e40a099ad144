"""The errors that bad input raises."""


class RummyError(ValueError):
    """Bad input. The message names the cause and is fit to show to a user."""


class MalformedMoveError(RummyError):
    """Something that is no move at all: unknown notation, a non-integer, a number out of range."""


class IllegalMoveError(RummyError):
    """A real move that the position does not allow."""


def mismatch(device: object, what: str) -> RummyError:
    return RummyError(
        f"{device} and the CPU disagree about {what}, so its results cannot be trusted: "
        "use the CPU, or try other versions of numba-cuda and the GPU's driver"
    )
