"""The reference's topics, and the public headers of each."""

from typing import NamedTuple


class Topic(NamedTuple):
    name: str
    title: str
    summary: str
    headers: str  # Under <varve/...>, separated by spaces.
    pages: str  # Of the manual.
    target: str = "core"


TOPICS = (
    Topic(
        "worlds",
        "Worlds and entities",
        "The world, entity ids, handles and memory.",
        "varve.hpp world.hpp entity.hpp handle.hpp ref.hpp memory.hpp validate.hpp",
        "entities storage",
    ),
    Topic(
        "components",
        "Components",
        "Ids, options and storages, and types described at run time.",
        "component.hpp component_list.hpp copyable.hpp",
        "storage run-time-types",
    ),
    Topic(
        "queries",
        "Queries",
        "Loops over entities, and the terms that select them.",
        "query.hpp terms.hpp dynamic_query.hpp",
        "queries",
    ),
    Topic(
        "batches",
        "Batches and commands",
        "Many changes at once, and changes put off until after a loop.",
        "commands.hpp archetype.hpp rows.hpp",
        "batches",
    ),
    Topic(
        "links",
        "Links",
        "The hierarchy, names, relations and prefabs.",
        "hierarchy.hpp names.hpp relations.hpp prefabs.hpp entity_range.hpp",
        "hierarchy names relations prefabs",
    ),
    Topic("observers", "Observers", "Callbacks on changes.", "observer.hpp", "observers"),
    Topic(
        "systems",
        "Systems",
        "Schedules, what a system can ask for, and the threads that run it.",
        "schedule.hpp system.hpp system_parameters.hpp executor.hpp",
        "systems threads",
    ),
    Topic(
        "history",
        "Snapshots and rollback",
        "Snapshots, hashes, diffs and merges.",
        "history.hpp snapshot.hpp diff.hpp merge.hpp",
        "history",
    ),
    Topic(
        "shared",
        "A shared world",
        "Changes from many threads, directly or in transactions.",
        "shared_world.hpp holds.hpp transaction.hpp",
        "shared-world transactions",
    ),
    Topic(
        "errors",
        "Errors and limits",
        "Exceptions for misuse, results for what may fail, and the limits of a world.",
        "error.hpp result.hpp limits.hpp",
        "errors",
    ),
    Topic(
        "profiling",
        "Profiling",
        "Tracers, and Chrome's trace format.",
        "tracer.hpp chrome_trace.hpp",
        "profiling",
    ),
    Topic(
        "state",
        "Whole states",
        "For tools that read or write a world whose types they do not know.",
        "state.hpp scan.hpp schema.hpp",
        "run-time-types",
    ),
    Topic(
        "reflect",
        "Reflection",
        "Names and fields for types.",
        "reflect.hpp reflect/declare.hpp reflect/type.hpp reflect/value.hpp reflect/text.hpp",
        "reflection",
        "reflect",
    ),
    Topic("io", "Saves and deltas", "Files and replication.", "io.hpp", "saves", "io"),
    Topic("script", "Scripts", "Scenes as text.", "script.hpp", "scripts", "script"),
    Topic(
        "query_text",
        "Text queries",
        "The Flecs query language.",
        "query_text.hpp",
        "text-queries",
        "query_text",
    ),
    Topic(
        "inspector",
        "The inspector",
        "A live view of a world in the browser.",
        "inspector.hpp",
        "inspector",
        "inspector",
    ),
    Topic("c_api", "The C API", "For C99, and for bindings.", "varve.h", "c-api", "c_api"),
    Topic("tbb", "oneTBB", "Schedules on TBB's threads.", "tbb.hpp", "threads", "tbb"),
    Topic("tracy", "Tracy", "Zones in the Tracy profiler.", "tracy.hpp", "profiling", "tracy"),
)
