"""Errors whose message tells a user what went wrong and what to do next."""


class RmotifError(Exception):
    """Shown by the command line as it is, without a traceback."""


class InputError(RmotifError):
    """A file that cannot be read as given."""

    def __init__(self, file: object, problem: str, line: int | None = None) -> None:
        super().__init__(file, problem, line)
        self.file, self.problem, self.line = str(file), problem, line

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.problem}"
