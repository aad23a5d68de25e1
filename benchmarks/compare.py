"""Holds measured figures against targets.tsv."""

import csv
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from measure import Figures, Row

ABSOLUTE = "-"


class Verdict(Enum):
    MET = "ok"
    MISSED = "MISS"
    FAILED = "FAIL"
    NO_REFERENCE = "--"


@dataclass(frozen=True)
class Target:
    area: str
    row: Row
    against: str
    at_most: float

    @property
    def name(self) -> str:
        return "/".join(self.row)

    @property
    def reference_workload(self) -> str:
        return self.against.partition("/")[2] or self.row.workload


def read_targets() -> list[Target]:
    with open(Path(__file__).with_name("targets.tsv"), newline="") as file:
        return [
            Target(
                area=line["area"],
                row=Row(line["subject"], line["workload"]),
                against=line["against"],
                at_most=float(line["at_most"]),
            )
            for line in csv.DictReader(file, delimiter="\t")
        ]


def family(library: str) -> str:
    return library.split("-")[0]


def fastest_variant(figures: Figures, library: str, workload: str) -> float | None:
    rows = [r for r in figures.best if family(r.library) == library and r.workload == workload]
    return min((figures.best[row] for row in rows), default=None)


def reference_of(target: Target, figures: Figures) -> float | None:
    if target.against == ABSOLUTE:
        return 1.0
    if "/" in target.against:
        return figures.best.get(Row(*target.against.split("/")))
    return fastest_variant(figures, target.against, target.row.workload)


def judge(target: Target, figures: Figures) -> tuple[Verdict, str]:
    if target.row in figures.failures or target.row not in figures.best:
        return Verdict.FAILED, figures.failures.get(target.row, "not measured")
    if figures.disagree(target.row.workload) or figures.disagree(target.reference_workload):
        return Verdict.FAILED, "checksums differ"

    reference = reference_of(target, figures)
    if not reference:
        return Verdict.NO_REFERENCE, f"{target.against} was not measured"
    ratio = figures.best[target.row] / reference
    verdict = Verdict.MET if ratio <= target.at_most else Verdict.MISSED
    if target.against == ABSOLUTE:
        return verdict, f"at most {target.at_most:g} {figures.units[target.row.workload]}"
    return verdict, f"{ratio:.2f}x {target.against}, at most {target.at_most:g}x"


def format_figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:#.3g}".rstrip(".")


def figure_cells(row: Row, figures: Figures, others: Sequence[str]) -> list[str]:
    """The row's own figure, then its ratio to each other library."""
    ours = figures.best.get(row)
    if ours is None:
        return [""] * (2 + len(others))
    theirs = [fastest_variant(figures, library, row.workload) for library in others]
    ratios = [f"{ours / value:.2f}x" if value else "" for value in theirs]
    return [format_figure(ours), figures.units[row.workload], *ratios]


def print_table(lines: Sequence[Sequence[str]], alignments: str) -> None:
    widths = [max(map(len, column)) for column in zip(*lines)]
    for line in lines:
        cells = (f"{cell:{side}{width}}" for cell, side, width in zip(line, alignments, widths))
        print("  ".join(cells).rstrip())


def report(targets: Sequence[Target], figures: Figures) -> bool:
    """Prints a line for each target. False if one was missed or failed."""
    others = sorted({family(row.library) for row in figures.best} - {"varve"})
    lines = [["", "row", "figure", "", *others, "target"]]
    verdicts: Counter[Verdict] = Counter()
    for target in targets:
        verdict, text = judge(target, figures)
        verdicts[verdict] += 1
        lines.append([verdict.value, target.name, *figure_cells(target.row, figures, others), text])
    print_table(lines, "<<><" + ">" * len(others) + "<")

    print("\nRatios are Varve's figure over the library's fastest variant; lower is better.")
    print(
        f"Targets: {verdicts[Verdict.MET]} met, {verdicts[Verdict.MISSED]} missed, "
        f"{verdicts[Verdict.FAILED]} failed, {verdicts[Verdict.NO_REFERENCE]} without a reference."
    )
    if verdicts[Verdict.NO_REFERENCE]:
        print("Give the programs of other libraries with --peer and --peer-hello.")
    return not verdicts[Verdict.MISSED] and not verdicts[Verdict.FAILED]
