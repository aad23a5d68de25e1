"""Reads a live world: src/world/state.hpp and src/storage."""

from __future__ import annotations

from typing import Iterator

import gdb

from . import standard
from .state import BLOCK_ROWS, PAGE_ROWS, Entity, Record, State, Table, internal
from .values import Stored


class World(State):
    def __init__(self, lookup: gdb.Value) -> None:
        self._state = internal(lookup, "WorldState")

    def size(self) -> int:
        return int(self._state["index"]["live_"])

    def component_names(self) -> Iterator[str]:
        return map(_name_of, standard.vector(self._state["registry"]["all_"]))

    def tables(self) -> Iterator[Table]:
        for table in standard.vector(self._state["tables"]["ordered_"]):
            names = [_name_of(column["component"]) for column in standard.span(table["columns"])]
            yield Table(names, int(table["size_"]), sparse=False)
        for component in self._sparse_components():
            yield Table([_name_of(component)], int(component["set"]["table"]["size_"]), sparse=True)

    def resources(self) -> Iterator[Stored]:
        for entry in standard.vector(self._state["resources"]["entries_"]):
            if entry["value"]:
                yield Stored(entry["type"].dereference(), entry["type"], int(entry["value"]))

    def record(self, slot: int) -> Record:
        return _record_in(self._state["entities"], slot)

    def components(self, entity: Entity) -> Iterator[Stored]:
        yield from self._row(self.record(entity.slot))
        for component in self._sparse_components():
            record = _record_in(component["set"]["view"], entity.slot)
            if record.locates(entity):
                yield from self._row(record)

    def name(self, entity: Entity) -> str:
        names = self._state["links"]["names"]
        place = _linked(names["places"], entity)
        if place is None or not place["shelf"]:
            return ""
        cell = _cell(names["shelves"][int(place["shelf"]) - 1], int(place["index"]))
        header = standard.object_at(cell, gdb.lookup_type("varve::detail::NameHeader"))
        return standard.text_at(standard.address_after(header), int(header["size"]))

    def parent(self, entity: Entity) -> Entity | None:
        node = _linked(self._state["links"]["tree"]["nodes"], entity)
        if node is None or not node["parent"]:
            return None
        return self.occupant(int(node["parent"]) - 1)

    def _sparse_components(self) -> standard.Array:
        return standard.vector(self._state["registry"]["sparse_"])

    def _row(self, record: Record) -> Iterator[Stored]:
        page = internal(self._state["page_entries"][record.page]["page"], "Page")
        segments = (page.address + 1).reinterpret_cast(
            gdb.lookup_type("varve::detail::Segment").pointer()
        )
        columns = standard.span(internal(page["table"], "Table")["columns"])
        for index, column in enumerate(columns):
            component, segment = column["component"], segments[index]
            address = int(segment["data"]) + record.row * int(column["stride"])
            if component["boxed"] and component["type"]["size"]:
                address = standard.pointer_at(address)
            disabled = bool(component["toggled"]) and _is_disabled(segment, record.row)
            yield Stored(component["type"], component["origin"], address, disabled)


def _name_of(component: gdb.Value) -> str:
    return standard.string_view(component["type"]["name"])


def _record_in(view: gdb.Value, slot: int) -> Record:
    page, index = divmod(slot, PAGE_ROWS)
    return Record.read(view["pages"][page][index]) if page < int(view["page_count"]) else Record()


def _is_disabled(segment: gdb.Value, row: int) -> bool:
    block, bit = divmod(row, BLOCK_ROWS)
    words = standard.address_after(internal(segment["marks"], "Marks"))
    return standard.word_at(words + 8 * block) >> bit & 1 != 0


def _cell(array: gdb.Value, index: int) -> int:
    """The address of a cell of a `PagedArray`."""
    page, row = divmod(index, 1 << int(array["shift_"]))
    return int(standard.vector(array["pages_"])[page]) + row * int(array["type_"]["size"])


def _linked(array: gdb.Value, entity: Entity) -> gdb.Value | None:
    """An entity's cell in a `PagedArrayOf` by link, which is its slot plus one."""
    link = entity.slot + 1
    if link >= int(array["size_"]):
        return None
    return standard.object_at(_cell(array, link), array.type.template_argument(0))
