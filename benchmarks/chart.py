"""Draws how long each peer takes on each row that it shares with Varve."""

from collections.abc import Sequence
from pathlib import Path

from compare import Target, fastest_variant
from measure import Figures, Row

PEERS = {
    "entt": {"label": "EnTT", "color": "#e69f00", "marker": "s"},
    "flecs": {"label": "Flecs", "color": "#009e73", "marker": "o"},
    "gaia": {"label": "Gaia-ECS", "color": "#cc79a7", "marker": "D"},
    "ecss": {"label": "ecss", "color": "#0072b2", "marker": "^"},
}
LEAST, MOST = 0.1, 100.0


def peer_ratios(targets: Sequence[Target], figures: Figures) -> dict[str, dict[str, float]]:
    """By workload and peer, the peer's fastest variant over Varve's everyday one."""
    ratios = {}
    for workload in dict.fromkeys(target.row.workload for target in targets):
        ours = figures.best.get(Row("varve", workload))
        theirs = {peer: fastest_variant(figures, peer, workload) for peer in PEERS}
        if ours and any(theirs.values()):
            ratios[workload] = {peer: value / ours for peer, value in theirs.items() if value}
    return ratios


def plot(targets: Sequence[Target], figures: Figures, path: Path) -> None:
    # Imported here so that the other benchmarks run without matplotlib.
    from matplotlib.figure import Figure

    ratios = peer_ratios(targets, figures)
    rows = sorted(ratios, key=lambda workload: min(ratios[workload].values()))
    figure = Figure(figsize=(9, 1.6 + 0.21 * len(rows)), layout="constrained")
    panel = figure.subplots()
    panel.axvspan(LEAST / 1.2, 1, color="#d55e00", alpha=0.08, linewidth=0)
    panel.axvline(1, color="black", label="Varve")
    for peer, style in PEERS.items():
        places = [place for place, row in enumerate(rows) if peer in ratios[row]]
        if places:
            shown = [min(max(ratios[rows[place]][peer], LEAST), MOST) for place in places]
            panel.plot(shown, places, linestyle="", markersize=5, **style)

    panel.set(xscale="log", xlim=(LEAST / 1.2, MOST * 1.2), ylim=(-1, len(rows)))
    ticks = {LEAST: "≤0.1x", 0.3: "0.3x", 1: "1x", 3: "3x", 10: "10x", 30: "30x", MOST: "≥100x"}
    panel.set_xticks(list(ticks), list(ticks.values()))
    panel.set_yticks(range(len(rows)), rows, fontsize=8, family="monospace")
    panel.set_xlabel("The peer's time or memory over Varve's. In the shaded part, the peer wins")
    panel.minorticks_off()
    panel.grid(alpha=0.3)
    panel.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(PEERS) + 1, frameon=False)

    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=110)
