"""Draws win rates as an SVG image."""

from collections.abc import Iterator, Mapping
from html import escape

from vecbattle.players.scores import Score

_CELL, _MARGIN, _TITLE_HEIGHT = 30, 12, 36
_LETTER = 7  # about the width of one, at the font's size
_LONGEST_LABEL = 32
# Red and blue stay apart for most who are colour-blind.
_LOSING, _EVEN, _WINNING = (178, 24, 43), (247, 247, 247), (33, 102, 172)


def _label(name: str) -> str:
    return name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"


def _cell(x: int, y: int, name: str, other: str, score: Score) -> str:
    lean, end = abs(2 * score.win_rate - 1), _WINNING if score.win_rate > 0.5 else _LOSING
    fill = "".join(f"{round(even + (far - even) * lean):02x}" for even, far in zip(_EVEN, end, strict=True))
    tip = f"{name} against {other}: {score.win_rate:.1%} ({score.low:.1%} to {score.high:.1%})"
    return (
        f"<g><title>{escape(tip)}</title>"
        f'<rect x="{x}" y="{y}" width="{_CELL - 1}" height="{_CELL - 1}" fill="#{fill}"/>'
        f'<text x="{x + _CELL // 2}" y="{y + 19}" text-anchor="middle" fill="{"#fff" if lean > 0.7 else "#000"}">'
        f"{100 * score.win_rate:.0f}</text></g>"
    )


def _parts(title: str, scores: Mapping[str, Mapping[str, Score]]) -> Iterator[str]:
    opponents = dict.fromkeys(other for row in scores.values() for other in row)
    columns = list(scores if opponents.keys() == scores.keys() else opponents)
    left, top = (2 * _MARGIN + _LETTER * max(len(_label(name)) for name in names) for names in (scores, columns))
    top += _TITLE_HEIGHT
    width = max(left + _CELL * len(columns), _MARGIN + _LETTER * len(title)) + _MARGIN
    height = top + _CELL * len(scores) + _MARGIN
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="#fff"/>'
    )
    yield f'<text x="{_MARGIN}" y="24" font-weight="bold">{escape(title)}</text>'
    for column, other in enumerate(columns):
        place = f"translate({left + _CELL * column + 19} {top - 6}) rotate(-90)"
        yield f'<text transform="{place}">{escape(_label(other))}</text>'
    for row, (name, against) in enumerate(scores.items()):
        y = top + _CELL * row
        yield f'<text x="{left - 6}" y="{y + 19}" text-anchor="end">{escape(_label(name))}</text>'
        for column, other in enumerate(columns):
            if other in against:
                yield _cell(left + _CELL * column, y, name, other, against[other])
    yield "</svg>\n"


def heat_map(title: str, scores: Mapping[str, Mapping[str, Score]]) -> str:
    return "\n".join(_parts(title, scores))
