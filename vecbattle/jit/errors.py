"""How a build fails."""


class CompileError(Exception):
    """Some functions cannot be compiled. The message lists each with its file and line."""


class SourceError(Exception):
    """One fault in one function. Without a place of its own, it is reported at the function's first line."""

    def __init__(self, message: str, file: str = "", line: int = 0) -> None:
        super().__init__(message, file, line)
        self.message, self.file, self.line = message, file, line
