#!/usr/bin/env python3
"""Measure Varve beside other libraries and hold it against targets.tsv.

Exits with 1 if a target is missed, a row fails or two libraries disagree on a checksum.
"""

import argparse
import importlib.util
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path

import chart
import compare
import sprites
from measure import HELLO, Figures, Job, MeasureError, driver_job, driver_jobs, hello_job, measure

DEFAULT_PLOT = Path(__file__).resolve().parent.parent / "docs" / "images" / "sprites.png"


class UsageError(Exception):
    pass


@dataclass
class Programs:
    compiler: str = ""
    drivers: dict[str, Path] = field(default_factory=dict)
    hellos: list[list[str]] = field(default_factory=list)  # A source, then include directories.


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help="only rows whose library/workload contains this")
    add("--build", type=Path, required=True, metavar="DIR", help="the CMake build directory")
    add("--area", default="core", help="areas of targets.tsv, with commas, or all (default: core)")
    add("--rounds", type=int, default=3, metavar="N", help="keep the best of N (default: 3)")
    add("--threads", type=int, default=2, metavar="N", help="threads of readers_* (default: 2)")
    add("--list", action="store_true", help="print the selected rows and stop")
    add("--save", type=Path, metavar="FILE", help="also write every figure to FILE, as TSV")
    add("--load", type=Path, metavar="FILE", help="report the figures of --save, and run nothing")
    add("--chart", type=Path, metavar="FILE", help="also draw the peers' figures over Varve's")
    add(
        "--peer",
        type=Path,
        action="append",
        default=[],
        metavar="PROGRAM",
        help="a driver of another library, already built; repeatable",
    )
    add(
        "--peer-hello",
        nargs=2,
        action="append",
        default=[],
        metavar=("SOURCE", "INCLUDE_DIR"),
        help="another library's hello program, named <library>.cpp; repeatable",
    )
    add("--sprites", action="store_true", help="run and plot the sprite scene instead")
    add("--plot", type=Path, metavar="FILE", help="where --sprites draws (default: in the docs)")
    return parser


def check_arguments(args: argparse.Namespace) -> None:
    if args.rounds < 1:
        raise UsageError("--rounds must be at least 1")
    if args.threads < 2:
        raise UsageError("--threads must be at least 2")
    if args.sprites and (args.rows or args.list or args.chart or args.peer or args.peer_hello):
        raise UsageError("--sprites takes no rows, --list, --chart or peers")
    if args.plot and not args.sprites:
        raise UsageError("--plot needs --sprites")
    if (args.sprites or args.chart) and importlib.util.find_spec("matplotlib") is None:
        raise UsageError(f"drawing needs matplotlib, which {sys.executable} cannot import")
    if args.save and not args.save.parent.is_dir():
        raise UsageError(f"--save: there is no directory {args.save.parent}")
    for peer in args.peer:
        if not (peer.is_file() and os.access(peer, os.X_OK)):
            raise UsageError(f"--peer: {peer} is not an executable file")
    for source, include in args.peer_hello:
        if not (Path(source).is_file() and Path(include).is_dir()):
            raise UsageError(f"--peer-hello needs a file and a directory, not {source} {include}")


def read_manifest(build: Path) -> Programs:
    """Reads the list of programs that benchmarks/CMakeLists.txt wrote."""
    path = build / "benchmarks" / "manifest.tsv"
    if not path.is_file():
        raise UsageError(f"{build} has no benchmarks: configure it with VARVE_BUILD_BENCHMARKS=ON")
    programs = Programs()
    for line in path.read_text().splitlines():
        kind, *values = line.split("\t")
        if kind == "compiler":
            programs.compiler = values[0]
        elif kind == "driver":
            programs.drivers[Path(values[0]).name] = Path(values[0])
        else:
            programs.hellos.append(values)
    return programs


def select_targets(chosen: str, patterns: list[str]) -> list[compare.Target]:
    targets = compare.read_targets()
    areas = sorted({target.area for target in targets})
    wanted = areas if chosen == "all" else chosen.split(",")
    for area in wanted:
        if area not in areas:
            raise UsageError(f"there is no area '{area}': choose from {', '.join(areas)}, all")
    targets = [target for target in targets if target.area in wanted]
    for pattern in patterns:
        if not any(pattern in target.name for target in targets):
            raise UsageError(f"no row of area {chosen} contains '{pattern}': see --list")
    return [t for t in targets if not patterns or any(pattern in t.name for pattern in patterns)]


def run_jobs(jobs: list[Job], args: argparse.Namespace) -> Figures:
    os.environ["BENCH_THREADS"] = str(args.threads)
    figures = Figures.load(args.load) if args.load else measure(jobs, args.rounds)
    for problem in figures.problems():
        print(f"error: {problem}", file=sys.stderr)
    if args.save:
        figures.save(args.save)
    return figures


def run_targets(programs: Programs, args: argparse.Namespace) -> bool:
    targets = select_targets(args.area, args.rows)
    if args.list:
        print("\n".join(target.name for target in targets))
        return True

    workloads = {w for target in targets for w in (target.row.workload, target.reference_workload)}
    drivers = [path for name, path in programs.drivers.items() if name != "sprites"]
    jobs = driver_jobs(drivers + args.peer, workloads)
    for level in ("-O0", "-O2"):
        if HELLO + level in workloads:
            for source, *includes in programs.hellos + args.peer_hello:
                jobs.append(hello_job(programs.compiler, Path(source), includes, level))
    figures = run_jobs(jobs, args)
    if args.chart:
        chart.plot(targets, figures, args.chart)
    return compare.report(targets, figures) and not figures.problems()


def run_sprites(programs: Programs, args: argparse.Namespace) -> bool:
    figures = run_jobs([driver_job(programs.drivers["sprites"], [])], args)
    if figures.problems():
        return False
    met = sprites.report(figures)
    path = args.plot or DEFAULT_PLOT
    sprites.plot(figures, path)
    print(f"The plot is in {path}")
    return met


def main() -> int:
    parser = make_parser()
    args = parser.parse_intermixed_args()
    try:
        check_arguments(args)
        run = run_sprites if args.sprites else run_targets
        return 0 if run(read_manifest(args.build), args) else 1
    except UsageError as error:
        parser.error(str(error))
    except (MeasureError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
