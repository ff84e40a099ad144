"""To be written."""


def tournament() -> None:
    raise NotImplementedError
