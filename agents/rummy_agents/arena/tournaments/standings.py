"""To be written."""


def Standings() -> None:
    raise NotImplementedError


def Standing() -> None:
    raise NotImplementedError
