"""Transcripts: input lines, each followed by Showdown's answer, indented.

Write or change the input lines, then fill in the answers with `python -m tests.protocol.record`.
"""

from pathlib import Path

from vecbattle.compat.verify.comparable import comparable
from vecbattle.compat.verify.oracle import Oracle

FOLDER = Path(__file__).with_name("transcripts")
TRANSCRIPTS = sorted(FOLDER.glob("*.txt"))
REPLAY_OPTIONS = {"omniscient": True, "spectator": "spectator"}


def viewer_of(path):
    return path.stem if path.stem in REPLAY_OPTIONS else None


def recorded(path):
    return path.read_text(encoding="utf-8").splitlines()


def input_of(path):
    return [line for line in recorded(path) if not line.startswith("  ")]


def transcript(lines, answers):
    """`answers` gives each line's messages and the generator's state after it."""
    result, last_seed = [], None
    for line, (messages, seed) in zip(lines, answers, strict=True):
        answer = comparable(messages) + ([f"seed {seed}"] if seed != last_seed else [])
        result += [line, *(f"  {each}" for each in answer)]
        last_seed = seed
    return result


def showdowns_transcript(oracle, path):
    replies = oracle.write(input_of(path), replay=REPLAY_OPTIONS.get(path.stem, False))
    assert not any(reply.error for reply in replies), (path, [reply.error for reply in replies])
    return transcript(input_of(path), [(reply.messages, reply.seed) for reply in replies])


if __name__ == "__main__":
    with Oracle() as showdown:
        for file in TRANSCRIPTS:
            file.write_text("\n".join(showdowns_transcript(showdown, file)) + "\n", encoding="utf-8")
