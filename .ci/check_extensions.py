"""Finds compiler extensions outside the headers that wrap them. Part of check_layering.py."""

import re
from collections.abc import Iterator
from pathlib import Path

COMPILER_HEADER = Path("include/varve/detail/compiler.hpp")
# The C API's one header has to stand alone.
WRAPPERS = {COMPILER_HEADER, Path("modules/c_api/include/varve/varve.h")}

NOT_CODE = re.compile(
    r"""//[^\n]* | /\*.*?\*/
    | R"(\w*)\(.*?\)\1"
    | "(?:\\.|[^"\\\n])*"
    | '(?:\\.|[^'\\\n])'
    """,
    re.VERBOSE | re.DOTALL,
)

# Asking the preprocessor which platform this is works on every compiler.
CONDITION = re.compile(r"\s*#\s*(?:if|ifdef|ifndef|elif)\b")

EXTENSION = re.compile(
    r"""\b__(?!(?:func|FILE|LINE|VA_ARGS|VA_OPT)__\b)[A-Za-z]\w*
    | \b(?:gnu|clang|msvc)\s*:
    | \#\s*pragma\b(?!\s+once\b) | \b_Pragma\b | \basm\b
    | \b_mm\d*_\w+ | \b\w*intrin\.h | \barm_\w+\.h | \bwasm_simd128\.h
    """,
    re.VERBOSE,
)


def code_lines(text: str) -> list[str]:
    """The lines without their comments and literals."""
    return NOT_CODE.sub(lambda match: " " + "\n" * match[0].count("\n"), text).split("\n")


def find_extensions(root: Path) -> Iterator[str]:
    for folder in ("include", "src", "modules"):
        for path in sorted((root / folder).rglob("*")):
            file = path.relative_to(root)
            if path.suffix not in (".cpp", ".hpp", ".h", ".inl") or file in WRAPPERS:
                continue
            for number, line in enumerate(code_lines(path.read_text(encoding="utf-8")), start=1):
                if not CONDITION.match(line) and (match := EXTENSION.search(line)):
                    yield (
                        f"{file}:{number}: {match[0]} is a compiler extension; "
                        f"wrap it in {COMPILER_HEADER}, with a standard fallback"
                    )
