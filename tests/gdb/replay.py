"""Runs in gdb. Dumps the program's core, and replays a session on the dump."""

import difflib
import re
import tempfile
from pathlib import Path

import gdb

PROMPT = "(gdb) "


def quietly(command: str) -> str:
    return gdb.execute(command, to_string=True) or ""


def answer(command: str) -> list[str]:
    try:
        output = quietly(command)
    except gdb.error as error:
        output = f"error: {error}"
    output = re.sub(r"^\$[0-9]+ = ", "", output)
    return re.sub(r"address 0x[0-9a-f]+", "address ...", output).splitlines()


class ReplaySession(gdb.Command):
    """Fail unless each command in a file prints the lines that follow it."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        expected = Path(argument).read_text(encoding="utf-8").splitlines()
        actual = []
        with tempfile.TemporaryDirectory() as folder:
            for command in ("run", f"gcore {folder}/core", "kill", f"core-file {folder}/core"):
                quietly(command)
            quietly("frame function main")
            for line in expected:
                if line.startswith(PROMPT):
                    actual += [line, *answer(line.removeprefix(PROMPT))]
                elif line == "" or line.startswith("#"):
                    actual.append(line)
        if actual != expected:
            print("\n".join(difflib.unified_diff(expected, actual, argument, "gdb", lineterm="")))
            raise gdb.GdbError("If a private member has changed, follow it in tools/gdb.")


ReplaySession("replay-session", gdb.COMMAND_USER)
