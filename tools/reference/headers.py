"""Rewrites a public header for Doxygen, so that the headers themselves need no markup."""

import re
from pathlib import Path

from topics import Topic

# A comment that stands alone in a class, or among the functions of the C API, heads a section.
CLASS_SECTION = re.compile(r"(?<=\n\n)((?:    // .*\n)+)(?=\n)")
C_SECTION = re.compile(r"(?<=\n\n)((?:// (?!NOLINT).*\n)+)(?=\n)")
PUBLIC_PART = re.compile(r"(?<=^public:\n).*?(?=^(?:private:|protected:|};))", re.M | re.S)
DETAIL_NAMESPACE = re.compile(
    r"^namespace (?:varve::)?detail\S* \{(?:[^{}]*\}|.*?^\} // namespace (?:varve::)?detail)[^\n]*",
    re.M | re.S,
)
DETAIL_CONSTRUCTOR = re.compile(
    r"^(?:    ///.*\n)*    explicit \w+\((?:const )?detail::(?s:.*?)(?:\{\}|;)$", re.M
)
HASH = re.compile(r"^template <>\nstruct std::hash<.*?^};", re.M | re.S)
DETAIL_BASE = re.compile(
    r" : public detail::(\w+)<\w+> \{\npublic:\n(.*?)(?=^private:)", re.M | re.S
)


def rewrite(text: str, topic: Topic, detail_folder: Path) -> str:
    summary = re.match(r"(?://.*\n)*", text)
    assert summary is not None
    text = _without_detail(text[summary.end() :], detail_folder)
    description = re.sub(r"^//", "///", summary[0], flags=re.M)

    if topic.name == "c_api":
        text = f"/// @addtogroup c_api\n{description}\n{_c_sections(text)}"
    else:
        text = PUBLIC_PART.sub(lambda part: _class_sections(part[0]), text)
        text = _in_group(text, topic.name)
    return re.sub(r"///.*", _escape, f"/// @file\n{description}\n{text}")


def _without_detail(text: str, detail_folder: Path) -> str:
    text = DETAIL_BASE.sub(lambda found: _with_base(found, detail_folder), text)
    for hidden in (DETAIL_NAMESPACE, DETAIL_CONSTRUCTOR, HASH):
        text = hidden.sub("", text)
    text = text.replace("\nprotected:\n", "\nprivate:\n")
    text = re.sub(r"\bdetail::(?=\w+(?:\.\.\.)? \w+(?:>|,| =))", "", text)  # Concepts.
    text = re.sub(r"(?<=\]\] )detail::\w+(?= \w+\()", "auto", text)  # Return types.
    return re.sub(r"^(inline constexpr .*) = detail::.*;$", r"\1;", text, flags=re.M)


def _escape(comment: re.Match[str]) -> str:
    """Doxygen would take <varve/io.hpp> for HTML."""
    return re.sub(r"(?<!`)<varve/[\w./]+>", r"`\g<0>`", comment[0])


def _in_group(text: str, group: str) -> str:
    opening, closing = f"/// @addtogroup {group}\n/// @{{\n", "/// @}\n"
    text = re.sub(r"^namespace varve\b.*\{\n", rf"\g<0>\n{opening}", text, flags=re.M)
    text = re.sub(r"^\} // namespace varve\b", rf"{closing}\n\g<0>", text, flags=re.M)
    return re.sub(r"^///.*\n(?=#define VARVE_)", rf"\g<0>/// @ingroup {group}\n", text, flags=re.M)


def _with_base(derived: re.Match[str], detail_folder: Path) -> str:
    """The class's public members, followed by those that it has from a base in `detail`."""
    for header in sorted(detail_folder.glob("*.hpp")):
        _, found, rest = header.read_text(encoding="utf-8").partition(f"\nclass {derived[1]} {{")
        members = PUBLIC_PART.search(rest)
        if found and members is not None:
            heading = "    // The verbs of World. Each means what it does there.\n\n"
            return f" {{\npublic:\n{derived[2]}{heading}{members[0]}"
    raise SystemExit(f"reference: no header in {detail_folder} defines {derived[1]}.")


def _heading(comment: str) -> tuple[str, str]:
    """A title, which is the first sentence or clause, and what follows it."""
    words = " ".join(line.strip().removeprefix("// ") for line in comment.splitlines())
    title, rest = (re.split(r"[.:](?: |$)", words, maxsplit=1) + [""])[:2]
    return title.replace("`", ""), rest[:1].upper() + rest[1:]


def _class_sections(members: str) -> str:
    first, *rest = CLASS_SECTION.split(members)
    for comment, body in zip(rest[::2], rest[1::2]):
        title, text = _heading(comment)
        first += f"    /// @name {title}\n    /// {text}\n    /// @{{\n{body}\n    /// @}}\n\n"
    return first


def _c_sections(text: str) -> str:
    """Each section becomes a topic, and each integer type an enum of its constants."""
    text = re.sub(r"^typedef (\w+) (\w+);\nenum \{", r"enum \2 : \1 {", text, flags=re.M)
    first, *rest = C_SECTION.split(text)
    for number, (comment, body) in enumerate(zip(rest[::2], rest[1::2])):
        title, words = _heading(comment)
        first += f"/// @defgroup c_api_{number} {title}\n/// @ingroup c_api\n/// {words}\n/// @{{\n"
        first += f"{body}\n/// @}}\n\n"
    return first
