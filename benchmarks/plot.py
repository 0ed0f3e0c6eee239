"""The README's picture of one benchmark run."""

from pathlib import Path

from benchmarks.timing import Figure

BASELINES = ("Showdown", "@smogon/calc")


def save_plot(figures: list[Figure], path: Path) -> None:
    from matplotlib.figure import Figure as Canvas

    shown = [figure for figure in reversed(figures) if figure.against in BASELINES]
    canvas = Canvas(figsize=(9, 1.2 + 0.27 * len(shown)), layout="constrained")
    axes = canvas.subplots()
    colours = ["#2a6fb0" if figure.ratio > 1 else "#999999" for figure in shown]
    bars = axes.barh([figure.name for figure in shown], [figure.ratio for figure in shown], color=colours, log=True)
    axes.bar_label(bars, [figure.ratio_text for figure in shown], padding=3, fontsize=9)
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xlabel("one thread's speed, in multiples of Showdown (damage: of @smogon/calc)")
    axes.margins(x=0.12, y=0.01)
    axes.spines[["top", "right"]].set_visible(False)
    canvas.savefig(path, dpi=110)
