"""Checks that Varve's includes point downward only, and that what is not standard C++ stays in
its few files. Usage: check_layering.py <project root>"""

import re
import sys
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from check_extensions import find_extensions

# The folders of src/, lowest first. Layers of one rank may not include each other.
LAYERS = [
    ["base"],
    ["type"],
    ["storage"],
    ["relation"],
    ["query"],
    ["observer"],
    ["world"],
    ["history"],
    ["schedule", "concurrent"],
    ["state"],
]
RANKS = {layer: rank for rank, layers in enumerate(LAYERS) for layer in layers}

WORLD_HEADERS = {Path("include/varve", name) for name in ("world.hpp", "commands.hpp", "varve.hpp")}
SLOW_HEADERS = {"functional", "iostream", "ranges", "thread"}

PLATFORM_FILE = Path("src/base/platform.cpp")

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)[>"]')


@dataclass(frozen=True)
class Include:
    """One #include line. Paths are relative to the project root."""

    file: Path
    line: int
    name: str
    target: Path | None  # None for a header from outside the project.

    def problem(self, reason: str) -> str:
        return f"{self.file}:{self.line}: includes {self.name}: {reason}"


Graph = dict[Path, list[Include]]


def read_includes(root: Path, file: Path) -> Iterator[Include]:
    lines = (root / file).read_text(encoding="utf-8").splitlines()
    for number, line in enumerate(lines, start=1):
        if match := INCLUDE.match(line):
            delimiter, name = match.groups()
            folders = [file.parent] if delimiter == '"' else []
            folders += [Path("include"), Path("src")]
            paths = [(root / folder / name).resolve() for folder in folders]
            found = (p.relative_to(root) for p in paths if p.is_file() and p.is_relative_to(root))
            yield Include(file, number, name, next(found, None))


def read_graph(root: Path) -> Graph:
    files = [
        path.relative_to(root)
        for folder in ("include", "src")
        for path in sorted((root / folder).rglob("*"))
        if path.suffix in (".cpp", ".hpp", ".h", ".inl")
    ]
    return {file: list(read_includes(root, file)) for file in files}


def layer_of(file: Path | None) -> str | None:
    """The entry of src/ that holds `file`, or None for a file elsewhere."""
    return file.parts[1] if file is not None and file.parts[0] == "src" else None


def chain_to_world(graph: Graph, start: Path) -> list[Path]:
    """The shortest chain of public headers from `start` to one of WORLD_HEADERS, or nothing.

    Private headers are not followed: each is checked as a file of its own.
    """
    seen = {start}
    chains = deque([[start]])
    while chains:
        chain = chains.popleft()
        if chain[-1] in WORLD_HEADERS:
            return chain
        if layer_of(chain[-1]) is not None:
            continue
        for include in graph.get(chain[-1], []):
            if include.target is not None and include.target not in seen:
                seen.add(include.target)
                chains.append([*chain, include.target])
    return []


def check_public(includes: list[Include]) -> Iterator[str]:
    for include in includes:
        if layer_of(include.target) is not None:
            yield include.problem("a public header cannot use src/, which is not installed")
        elif include.name in SLOW_HEADERS:
            yield include.problem("too slow to compile for a public header; use it in src/")


def check_private(graph: Graph, layer: str, includes: list[Include]) -> Iterator[str]:
    for include in includes:
        other = layer_of(include.target)
        if other in RANKS and other != layer and RANKS[other] >= RANKS[layer]:
            yield include.problem(f"src/{other} is not below src/{layer}")
        elif include.target is not None and RANKS[layer] < RANKS["world"]:
            if chain := chain_to_world(graph, include.target):
                route = " -> ".join(map(str, chain))
                yield include.problem(f"src/{layer} is below the world but reaches {route}")


def check_standard(includes: list[Include]) -> Iterator[str]:
    """The headers of standard C++ are those without a suffix."""
    for include in includes:
        if include.target is None and Path(include.name).suffix and include.file != PLATFORM_FILE:
            yield include.problem(f"not standard C++; the core calls the system in {PLATFORM_FILE}")


def find_problems(root: Path) -> Iterator[str]:
    graph = read_graph(root.resolve())
    if not graph:
        yield f"{root}: no C++ files in include/ or src/"
    for file, includes in graph.items():
        yield from check_standard(includes)
        layer = layer_of(file)
        if layer is None:
            yield from check_public(includes)
        elif layer in RANKS:
            yield from check_private(graph, layer, includes)
        else:
            yield f"{file}: in no layer; move it, or add its folder to LAYERS in check_layering.py"
    yield from find_extensions(root)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if problems := list(find_problems(Path(sys.argv[1]))):
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
