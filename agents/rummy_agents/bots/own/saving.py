"""To be written."""


def save_bot() -> None:
    raise NotImplementedError
