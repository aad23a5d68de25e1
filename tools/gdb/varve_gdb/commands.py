"""The command `varve-entity` and the function `$varve_get`."""

from __future__ import annotations

import contextlib
import re
from typing import Iterator

import gdb

from .public import entity_of, referent, state_of
from .state import Entity, State


class ShowEntity(gdb.Command):
    """Print an entity's components with their values.

Usage: varve-entity WORLD, ENTITY

WORLD is a World, a SharedWorld or a Snapshot, or a pointer to one.
ENTITY is an expression, an id such as 42v3, or a slot such as 42."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.dont_repeat()
        world, entity_text = _split(argument)
        with _plain_errors():
            state = state_of(gdb.parse_and_eval(world))
            entity = _parse_id(entity_text) or _entity_in(state, gdb.parse_and_eval(entity_text))
            gdb.write(f"{state.describe(entity)}\n")
            if state.alive(entity):
                for stored in state.components(entity):
                    line = f"{stored.label()} = {stored.shown()}"
                    gdb.write("".join(f"  {part}\n" for part in line.splitlines()))


class Get(gdb.Function):
    """Give one component of an entity, to print, watch or assign to.

Usage: $varve_get(WORLD, ENTITY, "COMPONENT")

ENTITY is an entity, an id such as "42v3", or a slot such as 42.
COMPONENT is the name that varve-entity prints."""

    def invoke(self, *arguments: gdb.Value) -> gdb.Value:
        if len(arguments) != 3:
            raise gdb.GdbError('Usage: $varve_get(WORLD, ENTITY, "COMPONENT")')
        with _plain_errors():
            state = state_of(arguments[0])
            entity, name = _entity_in(state, arguments[1]), arguments[2].string()
            if not state.alive(entity):
                raise gdb.error(f"entity {entity} is dead")
            for stored in state.components(entity):
                if stored.name() == name:
                    if stored.size() == 0:
                        raise gdb.error(f"{name} is a tag, which has no value")
                    return stored.value()
            raise gdb.error(f"entity {entity} owns no {name}")


@contextlib.contextmanager
def _plain_errors() -> Iterator[None]:
    """gdb prints only a GdbError without a word of Python."""
    try:
        yield
    except gdb.error as error:
        raise gdb.GdbError(str(error)) from None


def _split(argument: str) -> tuple[str, str]:
    """At the first comma outside brackets."""
    depth = 0
    for at, letter in enumerate(argument):
        depth += (letter in "([{") - (letter in ")]}")
        if letter == "," and depth == 0:
            first, second = argument[:at].strip(), argument[at + 1 :].strip()
            if first and second:
                return first, second
    raise gdb.GdbError("Usage: varve-entity WORLD, ENTITY")


def _parse_id(text: str) -> Entity | None:
    match = re.fullmatch(r"([0-9]+)v([0-9]+)", text)
    return Entity(int(match[1]), int(match[2])) if match else None


def _entity_in(state: State, value: gdb.Value) -> Entity:
    value = referent(value)
    code = value.type.strip_typedefs().code
    if code == gdb.TYPE_CODE_ARRAY:
        entity = _parse_id(value.string())
        if entity is None:
            raise gdb.error(f'"{value.string()}" is not an id such as 42v3')
        return entity
    if code == gdb.TYPE_CODE_INT:
        slot = int(value)
        occupant = state.occupant(slot) if slot >= 0 else None
        if occupant is None:
            raise gdb.error(f"slot {slot} has no entity")
        return occupant
    return entity_of(value)


def register() -> None:
    ShowEntity("varve-entity", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)
    Get("varve_get")
