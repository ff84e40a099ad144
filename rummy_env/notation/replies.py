"""To be written."""


def find_move() -> None:
    raise NotImplementedError
