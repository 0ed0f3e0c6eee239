"""A session as one HTML page, with no script and nothing to fetch."""

import base64
import os
from datetime import datetime, timedelta
from html import escape
from pathlib import Path
from string import Template

from vecbattle.dex.spreads import whole_number
from vecbattle.red.journal import IMAGES, JournalReader, Step
from vecbattle.writing import write

_LEFT, _RIGHT, _TOP, _BOTTOM = 50, 930, 20, 230  # of the chart's plot


def _reached(step: Step) -> str:
    names = [f"{badge} BADGE" for badge in step["new"].get("badges", ())] + step["new"].get("milestones", [])
    return ", ".join(names)


def _elapsed(first: Step, step: Step) -> timedelta:
    time = datetime.fromisoformat(step["timestamp"]) - datetime.fromisoformat(first["timestamp"])
    return timedelta(seconds=max(round(time.total_seconds()), 0))


def _chart(scoring: list[Step], last: Step) -> str:
    steps, top = max(last["step_number"], 1), max(last["score"], 10)

    def x(step: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * step / steps, 1)

    def y(score: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * score / top, 1)

    parts, points, score = [], [(x(0), y(0))], 0.0
    for mark in (0, top / 2, top):
        parts.append(f'<line x1="{_LEFT}" x2="{_RIGHT}" y1="{y(mark)}" y2="{y(mark)}"/>')
        parts.append(f'<text x="{_LEFT - 10}" y="{y(mark) + 4}" text-anchor="end">{mark:g}</text>')
    for tick in sorted({steps * quarter // 4 for quarter in range(5)}):
        parts.append(f'<text x="{x(tick)}" y="{_BOTTOM + 22}" text-anchor="middle">step {tick:,}</text>')
    for step in scoring:
        number = step["step_number"]
        points += [(x(number), y(score)), (x(number), y(score := step["score"]))]
        title = f"<title>Step {number}: {escape(_reached(step))}</title>"
        parts.append(f'<a href="#step-{number}"><circle cx="{x(number)}" cy="{y(score)}" r="5">{title}</circle></a>')
    line = " ".join(f"{across},{down}" for across, down in [*points, (x(steps), y(score))])
    return f'<polyline points="{line}"/>{"".join(parts)}'


def _table_row(first: Step, step: Step) -> str:
    number = step["step_number"]
    cells = (
        f'<a href="#step-{number}">{number}</a>',
        _elapsed(first, step),
        escape(_reached(step)),
        f"{step['score']:g}",
    )
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def _figure(folder: Path, step: Step) -> str:
    number, image = step["step_number"], folder / IMAGES / Path(step["image"]).name
    picture = "<p>This screenshot is missing.</p>"
    if image.is_file():
        source = f"data:image/png;base64,{base64.b64encode(image.read_bytes()).decode()}"
        picture = f'<img src="{source}" width="320" height="288" loading="lazy" alt="The screen at step {number}">'
    action = image.stem.partition("_")[2].replace("_", " ")
    caption = (
        f"<b>{number}</b> {escape(action)}<br>{escape(step['location'])} {escape(step['coordinates'])}, "
        f"score {step['score']:g}<pre>{escape(step['dialog'] or '')}</pre>"
    )
    kind = ' class="scored"' if _reached(step) else ""
    return f'<figure id="step-{number}"{kind}>{picture}<figcaption>{caption}</figcaption></figure>'


def write_report(
    session: str | os.PathLike[str], output: str | os.PathLike[str] | None = None, *, screenshots: int = 1000
) -> Path:
    """Writes the page, by default as `report.html` in the session's folder, and gives its path.

    A longer session shows `screenshots` steps, evenly spaced, and also every step that scored.
    """
    folder, spaces = Path(session), whole_number("screenshots", screenshots, 2, 10**9) - 1
    journal = JournalReader(folder)
    taken = sum(1 for _ in journal) - 1
    wanted = range(taken + 1) if taken <= spaces else {taken * part // spaces for part in range(spaces + 1)}
    # A session in play may have grown since it was counted.
    steps = [
        step for number, step in zip(range(taken + 1), journal, strict=False) if number in wanted or _reached(step)
    ]
    first, last, scoring = steps[0], steps[-1], [step for step in steps if _reached(step)]
    page = Template(Path(__file__).with_suffix(".html").read_text("utf-8")).substitute(
        name=escape(folder.resolve().name),
        summary=escape(
            f"Score {last['score']:g} after {taken:,} steps and {_elapsed(first, last)}, in {last['location']}."
        ),
        chart=_chart(scoring, last),
        scoring="".join(_table_row(first, step) for step in scoring),
        shown="Every step." if len(steps) > taken else f"{len(steps):,} of the steps, with all those that scored.",
        screens="\n".join(_figure(folder, step) for step in steps),
    )
    target = folder / "report.html" if output is None else Path(output)
    if target.suffix.lower() not in (".html", ".htm") and target.is_file():
        raise ValueError(f"the report would overwrite {target}, which is not a page; give it another path")
    write(target, page.encode(errors="replace"))
    return target
