"""To be written."""


def ProgramBot() -> None:
    raise NotImplementedError
