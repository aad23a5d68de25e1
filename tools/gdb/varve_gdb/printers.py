"""What `print`, `backtrace` and an IDE's variables show."""

from __future__ import annotations

from typing import Callable, Iterator, Union

import gdb
import gdb.printing

from . import standard
from .public import class_name, entity_of, referent, state_of
from .state import State

Child = tuple[str, Union[gdb.Value, str]]

NULL_COMPONENT = 0xFFFFFFFF


class Line:
    """A printer of one line."""

    def __init__(self, text: str) -> None:
        self._text = text

    def to_string(self) -> str:
        return self._text


class Tree(Line):
    """A printer of a line and of children, which are read only if gdb shows them."""

    def __init__(self, text: str, children: Callable[[], Iterator[Child]]) -> None:
        super().__init__(text)
        self._children = children

    def children(self) -> Iterator[Child]:
        try:
            yield from self._children()
        except gdb.error as error:
            yield "error", f"<{error}>"


def _entity(value: gdb.Value) -> Line:
    return Line(str(entity_of(value)))


def _component_id(value: gdb.Value) -> Line:
    index = int(value["index_"])
    return Line("null" if index == NULL_COMPONENT else f"component {index}")


def _state(value: gdb.Value) -> Line:
    state = state_of(value)
    return Tree(f"{class_name(value)} of {_entities(state.size())}", lambda: _contents(state))


def _contents(state: State) -> Iterator[Child]:
    yield "components", "[" + ", ".join(state.component_names()) + "]"
    for table in state.tables():
        if table.rows != 0:
            kind = "sparse" if table.sparse else "table"
            yield f"{kind} [{', '.join(table.components)}]", _entities(table.rows)
    for resource in state.resources():
        if not resource.name().startswith("varve::"):
            yield f"resource {resource.name()}", resource.shown()


def _entities(count: int) -> str:
    return "1 entity" if count == 1 else f"{count} entities"


def _handle(value: gdb.Value) -> Line:
    entity = entity_of(value)
    if class_name(referent(value["world_"])) != "varve::World":
        return Line(str(entity))
    try:
        state = state_of(value["world_"])
        if not state.alive(entity):
            return Line(state.describe(entity))
        return Tree(
            state.describe(entity),
            lambda: ((stored.label(), stored.shown()) for stored in state.components(entity)),
        )
    except gdb.error as error:
        return Line(f"{entity} <{error}>")


def _ref(value: gdb.Value) -> Line:
    return Line(f"{value.type.strip_typedefs().unqualified()} to {entity_of(value)}")


def _result(value: gdb.Value) -> Line:
    if value.type.strip_typedefs().unqualified().tag != "varve::Result<void>":
        held = standard.optional(value["value_"])
        if held is None:
            return _result(value["status_"])
        children: list[Child] = [("value", held)]
        return Tree("success", lambda: iter(children))
    if not value["failed_"]:
        return Line("success")
    failure = value["failure_"]
    return Tree("failure", lambda: ((name, failure[name]) for name in ("code", "message")))


PRINTERS: dict[str, Callable[[gdb.Value], Line]] = {
    "varve::BasicHandle": _handle,
    "varve::ComponentId": _component_id,
    "varve::Entity": _entity,
    "varve::Ref": _ref,
    "varve::Result": _result,
    "varve::SharedWorld": _state,
    "varve::Snapshot": _state,
    "varve::World": _state,
}


class Printers(gdb.printing.PrettyPrinter):
    def __call__(self, value: gdb.Value) -> Line | None:
        name = class_name(value)
        if name not in PRINTERS:
            return None
        try:
            return PRINTERS[name](value)
        except gdb.error as error:
            return Line(f"{name} <{error}>")


def register() -> None:
    gdb.printing.register_pretty_printer(None, Printers("varve"), replace=True)
