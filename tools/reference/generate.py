"""Generates the API reference and the manual as HTML. Run it as `./dev docs`."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import headers
import manual
from topics import TOPICS, Topic

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
OUTPUT = ROOT / "build" / "docs"
THEME = Path("/usr/share/doxygen-awesome-css")


def write(name: str, text: str) -> None:
    path = OUTPUT / "input" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def write_headers() -> None:
    topics = {name: topic for topic in TOPICS for name in topic.headers.split()}
    for folder in (ROOT / "include/varve", *ROOT.glob("modules/*/include/varve")):
        for header in folder.rglob("*.h*"):
            name = header.relative_to(folder).as_posix()
            if name.startswith("detail/"):
                continue
            if name not in topics:
                raise SystemExit(f"reference: give <varve/{name}> a topic in {HERE}/topics.py.")
            text = header.read_text(encoding="utf-8")
            write(f"varve/{name}", headers.rewrite(text, topics.pop(name), folder / "detail"))
    if topics:
        raise SystemExit(f"reference: {HERE}/topics.py names lost headers: {', '.join(topics)}.")


def write_manual() -> None:
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    for page in pages:
        write(f"manual/{page.name}", manual.Page(page, pages).rewritten())


def group(topic: Topic) -> str:
    includes = ", ".join(f"@ref varve/{name} \"<varve/{name}>\"" for name in topic.headers.split())
    pages = ", ".join(f"@ref {manual.page_id(page)}" for page in topic.pages.split())
    return (
        f"/** @defgroup {topic.name} {topic.title}\n@brief {topic.summary}\n\n"
        f"Link `varve::{topic.target}`. Headers: {includes}.\n\nIn the manual: {pages}.\n*/\n"
    )


def write_overview() -> None:
    core = "\n".join(f"| @ref {t.name} | {t.summary} |" for t in TOPICS if t.target == "core")
    modules = "\n".join(
        f"| @ref {t.name} | {t.summary} | `varve::{t.target}` |"
        for t in TOPICS
        if t.target != "core"
    )
    text = (HERE / "overview.md.in").read_text(encoding="utf-8")
    write("overview.md", text.replace("@core@", core).replace("@modules@", modules))
    write("topics.dox", "\n".join(map(group, TOPICS)))


def stylesheets() -> str:
    theme = [THEME / "doxygen-awesome.css", THEME / "doxygen-awesome-sidebar-only.css"]
    if not THEME.is_dir():
        print(f"reference: going on without the theme in {THEME}.", file=sys.stderr)
        return ""
    return " ".join(f'"{path}"' for path in (*theme, HERE / "style.css"))


def version() -> str:
    found = re.search(r"project\(varve VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text("utf-8"))
    return found[1] if found else ""


def main() -> None:
    if shutil.which("doxygen") is None:
        raise SystemExit("reference: doxygen is not on the PATH.")
    shutil.rmtree(OUTPUT, ignore_errors=True)
    write_headers()
    write_manual()
    write_overview()
    settings = {"ROOT": str(ROOT), "VERSION": version(), "STYLESHEETS": stylesheets()}
    environment = os.environ | {f"VARVE_{name}": value for name, value in settings.items()}
    if subprocess.run(["doxygen", HERE / "Doxyfile"], cwd=OUTPUT, env=environment).returncode != 0:
        raise SystemExit("reference: Doxygen has failed. It reads rewritten copies of the sources.")
    print(OUTPUT / "html" / "index.html")


if __name__ == "__main__":
    main()
