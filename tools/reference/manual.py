"""Rewrites a page of the manual for Doxygen, which has neither GitHub's anchors nor its links."""

import re
from pathlib import Path

FENCE = re.compile(r"^( *```.*?^ *```)$", re.M | re.S)
HEADING = re.compile(r"^(#+) (.*)$", re.M)
CODE_OR_LINK = re.compile(r"`[^`]*`|(?<!!)\[((?:[^\[\]]|\[[^\[\]]*\])+)\]\(([^()\s]+)\)")
PICTURE = re.compile(r"!\[([^\]]*)\]\((?:[^()]*/)?([^()/]+)\)")


def page_id(stem: str) -> str:
    return "manual" if stem == "README" else f"manual_{stem.replace('-', '_')}"


class Page:
    def __init__(self, path: Path, manual: list[Path]) -> None:
        self._path = path
        self._manual = manual
        self._anchors: list[str] = []
        self._subpages: set[Path] = set()

    def rewritten(self) -> str:
        parts = FENCE.split(self._path.read_text(encoding="utf-8"))
        parts[::2] = map(self._prose, parts[::2])
        return "".join(parts)

    def _prose(self, text: str) -> str:
        text = HEADING.sub(self._heading, text)
        text = CODE_OR_LINK.sub(lambda part: self._link(part) if part[1] else _code(part[0]), text)
        return PICTURE.sub(r"![\1](\2)", text)

    def _heading(self, found: re.Match[str]) -> str:
        level, title = found[1], found[2].replace("`", "")
        if level == "#":
            title = "Manual" if self._path.stem == "README" else title
            return f"# {title} {{#{page_id(self._path.stem)}}}"
        anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
        repeats = self._anchors.count(anchor)
        self._anchors.append(anchor)
        section = _section_id(self._path, f"{anchor}-{repeats}" if repeats else anchor)
        return f"{level} {title} {{#{section}}}"

    def _link(self, found: re.Match[str]) -> str:
        text, address = found[1], found[2]
        if "://" in address:
            return found[0]
        path, _, anchor = address.partition("#")
        target = (self._path.parent / path).resolve() if path else self._path
        if not target.exists():
            raise SystemExit(f"reference: {self._path} links to {address}, which does not exist.")
        if target not in self._manual or text.startswith("!"):
            return text

        title = " ".join(text.replace("`", "").replace('"', "").split())
        if anchor:
            return f'@ref {_section_id(target, anchor)} "{title}"'
        # The README's table of pages gives the side bar its order.
        in_table = found.string[found.string.rfind("\n", 0, found.start()) + 1] == "|"
        if self._path.stem == "README" and in_table and target not in self._subpages:
            self._subpages.add(target)
            return f'@subpage {page_id(target.stem)} "{title}"'
        return f'@ref {page_id(target.stem)} "{title}"'


def _section_id(page: Path, anchor: str) -> str:
    return f"{page_id(page.stem)}__{anchor.replace('-', '_')}"


def _code(span: str) -> str:
    """Between backticks, Doxygen would show the backslash that a table needs before a bar."""
    if "\\|" not in span:
        return span
    escaped = re.sub(r'[\\@&$#<>%"|]', r"\\\g<0>", span[1:-1].replace("\\|", "|"))
    return f"<code>{escaped}</code>"
