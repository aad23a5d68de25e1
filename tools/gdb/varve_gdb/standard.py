"""Reads the standard library's types, as libstdc++ and libc++ lay them out."""

from __future__ import annotations

from typing import Iterator

import gdb

# Anything longer is taken for an object that is not constructed yet.
LONGEST_TEXT = 1 << 16


def member(value: gdb.Value, *paths: str) -> gdb.Value:
    """The first of these dotted paths that the value has."""
    for path in paths:
        try:
            found = value
            for name in path.split("."):
                found = found[name]
            return found
        except gdb.MemoryError:
            raise
        except gdb.error:
            continue
    raise gdb.error(f"{value.type} has none of the members {', '.join(paths)}")


class Array:
    """The elements of a vector or a span."""

    def __init__(self, first: gdb.Value, size: int) -> None:
        self.first = first
        self.size = size

    def __getitem__(self, index: int) -> gdb.Value:
        if not 0 <= index < self.size:
            raise gdb.error(f"index {index} is not among {self.size} elements")
        return self.first[index]

    def __iter__(self) -> Iterator[gdb.Value]:
        return (self.first[index] for index in range(self.size))


def vector(value: gdb.Value) -> Array:
    first = member(value, "_M_impl._M_start", "__begin_")
    return Array(first, int(member(value, "_M_impl._M_finish", "__end_") - first))


def span(value: gdb.Value) -> Array:
    size = member(value, "_M_extent._M_extent_value", "__size_", "__size")
    return Array(member(value, "_M_ptr", "__data_", "__data"), int(size))


def string_view(value: gdb.Value) -> str:
    size = member(value, "_M_len", "__size_", "__size")
    return text_at(int(member(value, "_M_str", "__data_", "__data")), int(size))


def optional(value: gdb.Value) -> gdb.Value | None:
    if not member(value, "_M_payload._M_engaged", "__engaged_"):
        return None
    return member(value, "_M_payload._M_payload._M_value", "__val_")


def bytes_at(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size)) if size else b""


def text_at(address: int, size: int) -> str:
    if size > LONGEST_TEXT:
        raise gdb.error(f"a name cannot have {size} bytes")
    return bytes_at(address, size).decode(errors="replace")


def object_at(address: int, type_: gdb.Type) -> gdb.Value:
    return gdb.Value(address).cast(type_.pointer()).dereference()


def address_after(value: gdb.Value) -> int:
    """`this + 1`, where several of Varve's objects keep their arrays."""
    return int(value.address) + value.type.sizeof


def word_at(address: int) -> int:
    return int(object_at(address, gdb.lookup_type("unsigned long long")))


def pointer_at(address: int) -> int:
    return int(object_at(address, gdb.lookup_type("char").pointer()))
