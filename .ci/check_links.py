"""Checks that the manual's relative links lead somewhere. Usage: check_links.py <project root>"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

CODE_SPAN = re.compile(r"`[^`]*`")
HEADING = re.compile(r"#+ +(.*)")
LINK = re.compile(r"\]\(([^)\s]+)\)")
SCHEME = re.compile(r"[a-z]+:")


def prose(page: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines that are outside blocks of code, hidden ones included."""
    closing = None
    for number, line in enumerate(page.read_text(encoding="utf-8").splitlines(), start=1):
        bare = line.strip()
        if closing:
            closing = None if bare == closing else closing
        elif bare.startswith("```"):
            closing = "```"
        elif bare.startswith("<!--") and not bare.endswith("-->"):
            closing = "-->"
        else:
            yield number, line


def anchors(page: Path) -> set[str]:
    """Those of its headings, as GitHub spells them."""
    names = Counter(
        re.sub(r"[^\w -]", "", match[1].lower()).replace(" ", "-")
        for _, line in prose(page)
        if (match := HEADING.fullmatch(line))
    )
    return set(names) | {f"{name}-{n}" for name, count in names.items() for n in range(1, count)}


def find_problems(root: Path) -> Iterator[str]:
    readme = root / "README.md"
    topics = sorted(root.glob("docs/*.md"))
    listed = set()
    for page in [readme, *topics, *root.glob("benchmarks/*.md")]:
        for number, line in prose(page):
            for link in LINK.findall(CODE_SPAN.sub("", line)):
                if SCHEME.match(link):
                    continue
                path, _, anchor = link.partition("#")
                target = page.parent / path if path else page
                place = f"{page.relative_to(root)}:{number}: {link}"
                if not target.exists():
                    yield f"{place}: there is no such file"
                elif anchor and target.suffix == ".md" and anchor not in anchors(target):
                    yield f"{place}: there is no such heading"
                if page == readme:
                    listed.add(target)
    for page in topics:
        if page not in listed:
            yield f"{page.relative_to(root)}: add it to the pages that README.md lists"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if problems := list(find_problems(Path(sys.argv[1]))):
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
