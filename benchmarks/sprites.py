"""Prints and plots the figures of the sprite scene."""

from pathlib import Path

from compare import format_figure, print_table
from measure import Figures, Row

TABLE_AT_MOST = 1.15
LAYOUTS = ("arrays", "table", "interleaved", "sparse", "stable")
QUERIES = {1: "one query", 2: "two queries"}
QUANTITIES = {"time": "ns per sprite per frame", "memory": "resident bytes per sprite"}
STYLES = {
    "arrays": {"color": "black", "linestyle": "--", "zorder": 3},
    "table": {"color": "#0072b2", "marker": "o", "linewidth": 2.5},
    "interleaved": {"color": "#e69f00", "marker": "s"},
    "sparse": {"color": "#009e73", "marker": "^"},
    "stable": {"color": "#cc79a7", "marker": "D"},
}


def sizes_in(figures: Figures) -> list[int]:
    return sorted({int(row.workload.split(":")[-1]) for row in figures.best})


def series(figures: Figures, layout: str, quantity: str, queries: int) -> list[float]:
    library = layout if layout == "arrays" else f"varve-{layout}"
    return [
        figures.best[Row(library, f"scene:{quantity}:{queries}:{size}")]
        for size in sizes_in(figures)
    ]


def report(figures: Figures) -> bool:
    """Prints the tables. False if table storage is too far behind arrays at some size."""
    worst = 0.0
    for quantity, unit in QUANTITIES.items():
        for queries, title in QUERIES.items():
            columns = [series(figures, layout, quantity, queries) for layout in LAYOUTS]
            lines = [["sprites", *LAYOUTS, "table/arrays"]]
            for size, values in zip(sizes_in(figures), zip(*columns)):
                ratio = values[1] / values[0]
                lines.append([f"{size:,}", *map(format_figure, values), f"{ratio:.2f}x"])
                if quantity == "time":
                    worst = max(worst, ratio)
            print(f"{title.capitalize()}, {unit}")
            print_table(lines, ">" * len(lines[0]))
            print()
    met = worst <= TABLE_AT_MOST
    print(
        f"{'ok' if met else 'MISS'}: at its worst, table storage takes {worst:.2f}x the time of "
        f"arrays; the target is at most {TABLE_AT_MOST}x."
    )
    return met


def short_count(count: float, _position: int) -> str:
    return f"{count / 1e6:g}M" if count >= 1e6 else f"{count / 1e3:g}k"


def plot(figures: Figures, path: Path) -> None:
    # Imported here so that the other benchmarks run without matplotlib.
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator, NullLocator

    figure = Figure(figsize=(10, 7), layout="constrained")
    grid = figure.subplots(2, 2, sharex=True, sharey="row")
    for panels, (quantity, unit) in zip(grid, QUANTITIES.items()):
        for panel, (queries, title) in zip(panels, QUERIES.items()):
            for layout in LAYOUTS:
                label = "plain arrays" if layout == "arrays" else layout
                values = series(figures, layout, quantity, queries)
                panel.plot(sizes_in(figures), values, label=label, markersize=4, **STYLES[layout])
            panel.set(title=f"{quantity.capitalize()}, {title}", xscale="log")
            panel.grid(alpha=0.3)
        panels[0].set_ylabel(unit)

    grid[0][0].set_yscale("log")
    grid[1][0].set_ylim(bottom=0)
    for axis in (grid[0][0].xaxis, grid[0][0].yaxis):
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_minor_locator(NullLocator())
    grid[0][0].xaxis.set_major_formatter(short_count)
    grid[0][0].yaxis.set_major_formatter("{x:g}")
    for panel in grid[1]:
        panel.set_xlabel("sprites")
    grid[1][1].legend(loc="upper right")
    figure.suptitle("The sprite scene on each storage (lower is better)")

    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=110)
