"""Runs driver programs and hello compilations in interleaved rounds and keeps the best figures."""

import os
import re
import resource
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

HELLO = "hello_compile"


class Row(NamedTuple):
    library: str
    workload: str


class Sample(NamedTuple):
    """One line of a driver's output. `value` is a number, or a word that names a failure."""

    row: Row
    value: str
    unit: str
    checksum: str


class Job(NamedTuple):
    name: str
    run: Callable[[], Iterator[Sample]]


@dataclass
class Figures:
    best: dict[Row, float] = field(default_factory=dict)
    failures: dict[Row, str] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    checksums: dict[str, set[str]] = field(default_factory=dict)

    def add(self, sample: Sample) -> None:
        row = sample.row
        self.units[row.workload] = sample.unit
        if sample.checksum == "-":
            self.failures[row] = sample.value
        else:
            self.best[row] = min(float(sample.value), self.best.get(row, float("inf")))
            self.checksums.setdefault(row.workload, set()).add(sample.checksum)

    def disagree(self, workload: str) -> bool:
        return len(self.checksums.get(workload, ())) > 1

    def problems(self) -> list[str]:
        failed = [f"{'/'.join(row)}: {word}" for row, word in self.failures.items()]
        return failed + [f"{w}: checksums differ" for w in self.checksums if self.disagree(w)]

    def save(self, path: Path) -> None:
        lines = ["library\tworkload\tvalue\tunit\n"]
        for row, value in sorted(self.best.items()):
            lines.append(f"{row.library}\t{row.workload}\t{value}\t{self.units[row.workload]}\n")
        path.write_text("".join(lines))

    @staticmethod
    def load(path: Path) -> "Figures":
        figures = Figures()
        for number, line in enumerate(path.read_text().splitlines()[1:], start=2):
            try:
                library, workload, value, unit = line.split("\t")
                figures.add(Sample(Row(library, workload), value, unit, "0"))
            except ValueError:
                raise MeasureError(f"{path}:{number}: this is not a line of --save") from None
        return figures


class MeasureError(Exception):
    """A program could not be run, or did not answer as a driver does."""


def suffix_of(name: str) -> str:
    found = re.search(r"-O[02]$", name)
    return found.group() if found else ""


def driver_jobs(programs: Sequence[Path], workloads: set[str]) -> list[Job]:
    """A program whose name ends in -O2 or -O0 supplies the workloads with that suffix."""
    jobs = []
    for program in programs:
        suffix = suffix_of(program.name)
        wanted = sorted(w.removesuffix(suffix) for w in workloads if suffix_of(w) == suffix)
        filters = ["/" + workload for workload in wanted if workload != HELLO]
        if filters:
            jobs.append(driver_job(program, filters))
    return jobs


def driver_job(program: Path, filters: Sequence[str]) -> Job:
    def run() -> Iterator[Sample]:
        suffix = suffix_of(program.name)
        command = [str(program.resolve()), *filters]
        failed_rows = False
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            for line in process.stdout or ():
                fields = line.rstrip("\n").split("\t")
                if len(fields) != 5:
                    process.kill()
                    raise MeasureError(f"{program} is not a driver: it printed {line!r}")
                library, workload, value, unit, checksum = fields
                failed_rows |= checksum == "-"
                yield Sample(Row(library, workload + suffix), value, unit, checksum)
        if process.returncode != 0 and not failed_rows:
            raise MeasureError(f"{program} ended with status {process.returncode}")

    return Job(program.name, run)


def hello_job(compiler: str, source: Path, includes: Sequence[str], level: str) -> Job:
    """Times one compilation. The library takes its name from the source file."""

    def run() -> Iterator[Sample]:
        command = [compiler, "-std=c++20", level, "-c", str(source), "-o", os.devnull]
        before = children_cpu_seconds()
        status = subprocess.run(command + ["-I" + path for path in includes]).returncode
        seconds = children_cpu_seconds() - before
        if status != 0:
            raise MeasureError(f"{source} does not compile")
        yield Sample(Row(source.stem, HELLO + level), str(seconds), "s", "0")

    return Job(f"{source.name} {level}", run)


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(jobs: Sequence[Job], rounds: int) -> Figures:
    """Every job runs once in each round, so that a slow spell of the machine hits all alike."""
    figures = Figures()
    for done in range(rounds):
        for position, job in enumerate(jobs, start=1):
            status = f"round {done + 1}/{rounds}, program {position}/{len(jobs)}: {job.name}"
            if not sys.stderr.isatty():
                print(status, file=sys.stderr, flush=True)
            show_on_terminal(status)
            for sample in job.run():
                figures.add(sample)
                show_on_terminal(f"{status}, {sample.row.workload}")
    show_on_terminal("")
    return figures


def show_on_terminal(status: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{status[:79]}", end="", file=sys.stderr, flush=True)
