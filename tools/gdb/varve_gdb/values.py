"""Gives a component's bytes their C++ type back."""

from __future__ import annotations

import re
from typing import NamedTuple

import gdb

from . import standard

MOST_BYTES_SHOWN = 32


class Stored(NamedTuple):
    """One component's or resource's value. The two descriptions are `TypeInfo`s."""

    description: gdb.Value  # With the name that the world uses.
    origin: gdb.Value  # Points to the C++ type's own constant, if there is a C++ type.
    address: int
    disabled: bool = False

    def name(self) -> str:
        return standard.string_view(self.description["name"])

    def label(self) -> str:
        return self.name() + (" (disabled)" if self.disabled else "")

    def size(self) -> int:
        return int(self.description["size"])

    def value(self) -> gdb.Value:
        """The object itself, or an array of its bytes if gdb does not know its type."""
        type_ = self._cxx_type()
        if type_ is None:
            type_ = gdb.lookup_type("unsigned char").array(self.size() - 1)
        return standard.object_at(self.address, type_)

    def shown(self) -> gdb.Value | str:
        if self.size() == 0:
            return "{}"
        type_ = self._cxx_type()
        if type_ is not None:
            return standard.object_at(self.address, type_)
        digits = standard.bytes_at(self.address, min(self.size(), MOST_BYTES_SHOWN)).hex(" ")
        return f"<{self.size()} bytes: {digits}{' ...' if self.size() > MOST_BYTES_SHOWN else ''}>"

    # The world's name for a type may be any text, but the symbol of its constant spells it out.
    def _cxx_type(self) -> gdb.Type | None:
        symbol = self.origin.format_string(raw=True, symbols=True)
        match = re.search(r"<varve::detail::type_info<(.*?) ?>>$", symbol)
        if match is None:
            return None
        type_ = self._constructed_type() or _named_type(match[1])
        return type_ if type_ is not None and type_.sizeof == self.size() else None

    # The `T` of `Operations<T>::construct`. Unlike a search by name, this finds a type inside a
    # function, and the right one of two in unnamed namespaces.
    def _constructed_type(self) -> gdb.Type | None:
        try:
            block = gdb.block_for_pc(int(self.description["lifecycle"]["construct"]))
            while block is not None and block.superblock and not block.superblock.is_static:
                block = block.superblock
            if block is None or block.function is None:
                return None
            operations = block.function.name.rpartition("::construct")[0]
            return gdb.lookup_type(operations, block).template_argument(0)
        except RuntimeError:
            return None


def _named_type(name: str) -> gdb.Type | None:
    try:
        return gdb.lookup_type(name)
    except gdb.error:
        return None
