"""To be written."""


def TextBot() -> None:
    raise NotImplementedError
