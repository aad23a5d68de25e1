"""Reads a snapshot: image.hpp, layout.hpp and strip.hpp in src/history."""

from __future__ import annotations

from typing import Iterator

import gdb

from . import standard
from .state import BLOCK_ROWS, PAGE_ROWS, Entity, Record, State, Table, internal
from .values import Stored


class Snapshot(State):
    def __init__(self, image: gdb.Value) -> None:
        self._image = internal(image, "Image")
        self._layout = self._image["layout"]["object_"]
        self._types = standard.vector(self._layout["types"])

    def size(self) -> int:
        return int(self._image["live"])

    def component_names(self) -> Iterator[str]:
        return (standard.string_view(type_["info"]["name"]) for type_ in self._types)

    def tables(self) -> Iterator[Table]:
        names = list(self.component_names())
        for index, shape in enumerate(standard.vector(self._layout["shapes"])):
            pages = [self._page(int(page)) for page in standard.span(shape["pages"])]
            rows = [int(page["rows"]) for page in pages if page]
            yield Table(
                [names[int(type_)] for type_ in standard.span(shape["types"])],
                sum(rows),
                sparse=index >= int(self._layout["table_count_"]),
            )

    def resources(self) -> Iterator[Stored]:
        for resource in standard.vector(self._image["resources"]):
            address = _Strip(resource["value"]).cell(0, 0)
            yield Stored(resource["type"].dereference(), resource["type"], address)

    def record(self, slot: int) -> Record:
        return _record_in(self._image["index"], slot)

    def components(self, entity: Entity) -> Iterator[Stored]:
        yield from self._row(self.record(entity.slot))
        for records in standard.vector(self._image["sets"]):
            record = _record_in(records, entity.slot)
            if record.locates(entity):
                yield from self._row(record)

    def _page(self, page: int) -> gdb.Value:
        return standard.vector(self._image["pages"])[page]["object_"]

    def _row(self, record: Record) -> Iterator[Stored]:
        shape = standard.vector(self._layout["pages"])[record.page]["table"]
        strips = standard.span(self._page(record.page)["strips"])
        # The first strip holds the entities.
        for position, index in enumerate(standard.span(shape["types"]), start=1):
            type_, strip = self._types[int(index)], _Strip(strips[position])
            address = strip.cell(record.row, int(type_["info"]["size"]))
            yield Stored(type_["info"], type_["origin"], address, strip.is_disabled(record.row))


class _Strip:
    """Three arrays follow the object: words of disabled bits, owners, and pointers to blocks."""

    def __init__(self, shared: gdb.Value) -> None:
        strip = shared["object_"].dereference()
        self._disabled = standard.address_after(strip)
        self._words = int(strip["block_count_"]) if strip["toggled_"] else 0
        owners = int(strip["owner_count_"]) * gdb.lookup_type("varve::detail::Strip::Owner").sizeof
        self._blocks = self._disabled + 8 * self._words + owners

    def cell(self, row: int, size: int) -> int:
        block, index = divmod(row, BLOCK_ROWS)
        pointer_size = gdb.lookup_type("char").pointer().sizeof
        return standard.pointer_at(self._blocks + block * pointer_size) + index * size

    def is_disabled(self, row: int) -> bool:
        block, bit = divmod(row, BLOCK_ROWS)
        return block < self._words and standard.word_at(self._disabled + 8 * block) >> bit & 1 != 0


def _record_in(records: gdb.Value, slot: int) -> Record:
    page, index = divmod(slot, PAGE_ROWS)
    strips = standard.vector(records)
    if page >= strips.size or not strips[page]["object_"]:
        return Record()
    type_ = gdb.lookup_type("varve::detail::Record")
    return Record.read(standard.object_at(_Strip(strips[page]).cell(index, type_.sizeof), type_))
