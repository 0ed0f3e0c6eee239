"""A simulator on byte streams, answering each line as it arrives."""

import codecs
import io
from collections.abc import Callable, Iterator
from typing import BinaryIO

from vecbattle.protocol.simulator import Simulator

LINE_LIMIT = 2**20

_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_UNREADABLE = "\udc80"  # a surrogate, which no well-formed text decodes to


def _mark_unreadable(error: UnicodeError) -> tuple[str, int]:
    return _UNREADABLE, error.end if isinstance(error, UnicodeDecodeError) else 0


codecs.register_error("vecbattle.mark", _mark_unreadable)


def text_stream(source: BinaryIO) -> io.TextIOWrapper:
    """UTF-8, or UTF-16 after a byte order mark. Lines end only at a line feed."""
    buffered = source if isinstance(source, io.BufferedReader) else io.BufferedReader(source)  # type: ignore[type-var]
    encoding = "utf-16" if buffered.peek(2).startswith(_UTF16_MARKS) else "utf-8-sig"
    return io.TextIOWrapper(buffered, encoding, errors="vecbattle.mark", newline="\n")


def _lines(text: io.TextIOWrapper) -> Iterator[str]:
    """An overlong line is cut just past the limit."""
    while line := text.readline(LINE_LIMIT + 1):
        yield line
        while line and not line.endswith("\n"):
            line = text.readline(LINE_LIMIT)


def checked_line(line: str) -> str:
    line = line.removeprefix("\ufeff")  # files that were joined keep their marks
    if line.startswith(">") and len(line) > LINE_LIMIT:
        raise ValueError(f"the line is over the limit of {LINE_LIMIT:,} characters")
    if line.startswith(">") and _UNREADABLE in line:
        raise ValueError("the line is not valid UTF-8")
    return line


def run_pipe(simulator: Simulator, source: BinaryIO, sink: BinaryIO, complain: Callable[[str], object]) -> int:
    """Plays until the source ends, and gives the number of lines that it complained about."""
    refused = 0
    for number, line in enumerate(_lines(text_stream(source)), 1):
        try:
            messages = simulator.write(checked_line(line))
        except ValueError as error:
            refused += 1
            complain(f"line {number}: {error}")
        else:
            sink.write("".join(f"{message}\n\n" for message in messages).encode())
            sink.flush()
    return refused
