"""What worlds and snapshots have in common."""

from __future__ import annotations

import abc
from typing import Iterator, NamedTuple

import gdb

from .values import Stored

BLOCK_ROWS = 64
PAGE_ROWS = 4096


class Entity(NamedTuple):
    slot: int
    generation: int

    @staticmethod
    def from_bits(bits: int) -> Entity:
        return Entity(bits & 0xFFFFFFFF, bits >> 32)

    def __str__(self) -> str:
        return f"{self.slot}v{self.generation}" if self.slot or self.generation else "null"


class Record(NamedTuple):
    """A slot's generation, and where its row is. Page 0 stands for nowhere."""

    generation: int = 0
    page: int = 0
    row: int = 0

    @staticmethod
    def read(record: gdb.Value) -> Record:
        page, row = divmod(int(record["location"]["bits"]), PAGE_ROWS)
        return Record(int(record["generation"]), page, row)

    def locates(self, entity: Entity) -> bool:
        return self.page != 0 and self.generation == entity.generation


class Table(NamedTuple):
    components: list[str]
    rows: int
    sparse: bool


class State(abc.ABC):
    """A world or a snapshot. Any member raises gdb.error if its memory cannot be read."""

    @abc.abstractmethod
    def size(self) -> int:
        ...

    @abc.abstractmethod
    def component_names(self) -> Iterator[str]:
        """In the order of their ids."""

    @abc.abstractmethod
    def tables(self) -> Iterator[Table]:
        """Those of sparse components come last."""

    @abc.abstractmethod
    def resources(self) -> Iterator[Stored]:
        ...

    @abc.abstractmethod
    def record(self, slot: int) -> Record:
        ...

    @abc.abstractmethod
    def components(self, entity: Entity) -> Iterator[Stored]:
        """Those that a live entity owns."""

    def name(self, entity: Entity) -> str:
        return ""

    def parent(self, entity: Entity) -> Entity | None:
        return None

    def alive(self, entity: Entity) -> bool:
        return self.record(entity.slot).locates(entity)

    def occupant(self, slot: int) -> Entity | None:
        record = self.record(slot)
        return Entity(slot, record.generation) if record.page != 0 else None

    def describe(self, entity: Entity) -> str:
        """Such as `7v1 "turret", child of 3v1`, or `7v1 (dead)`."""
        if not self.alive(entity):
            return f"{entity} (dead)"
        name, parent = self.name(entity), self.parent(entity)
        label = f'{entity} "{name}"' if name else str(entity)
        return label if parent is None else f"{label}, child of {parent}"


class NoDebugInformation(gdb.error):
    def __init__(self) -> None:
        super().__init__("the Varve library has no debug information: build it with -g")


def internal(pointer: gdb.Value, type_name: str) -> gdb.Value:
    """What a public class points to, as the type that only the library's sources define."""
    try:
        type_ = gdb.lookup_type(f"varve::detail::{type_name}")
        if type_.sizeof == 0 or not type_.fields():
            raise NoDebugInformation
    except gdb.error:
        raise NoDebugInformation from None
    return pointer.cast(type_.pointer()).dereference()
