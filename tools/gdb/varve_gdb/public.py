"""Finds the states and ids behind Varve's public types."""

from __future__ import annotations

import gdb

from .snapshot import Snapshot
from .state import Entity, State, internal
from .world import World


def class_name(value: gdb.Value) -> str:
    """Without const, typedefs and template arguments."""
    return (value.type.strip_typedefs().unqualified().tag or "").partition("<")[0]


def referent(value: gdb.Value) -> gdb.Value:
    """What pointers and references lead to."""
    indirect = (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
    while value.type.strip_typedefs().code in indirect:
        value = value.referenced_value()
    return value


def state_of(value: gdb.Value) -> State:
    value = referent(value)
    name = class_name(value)
    if name == "varve::World":
        return World(_present(value["state_"], "the world was moved from"))
    if name == "varve::SharedWorld":
        shared = internal(_present(value["state_"], "the world was moved from"), "SharedState")
        return World(shared["world"].referenced_value().address)
    if name == "varve::Snapshot":
        return Snapshot(_present(value["image_"], "the snapshot is empty"))
    raise gdb.error(f"{value.type} is not a World, a SharedWorld or a Snapshot")


def entity_of(value: gdb.Value) -> Entity:
    value = referent(value)
    name = class_name(value)
    if name == "varve::Entity":
        return Entity.from_bits(int(value["bits_"]))
    if name in ("varve::BasicHandle", "varve::Ref"):
        return entity_of(value["entity_"])
    raise gdb.error(f"{value.type} is not an entity")


def _present(pointer: gdb.Value, otherwise: str) -> gdb.Value:
    if not pointer:
        raise gdb.error(otherwise)
    return pointer
