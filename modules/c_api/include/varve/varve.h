// Varve for C99, and for any language that can call C. Link varve::c_api.
//
// A function returns VARVE_OK, or an error that `varve_last_error` explains. One that fails has
// changed nothing, unless a callback ran, and has set its results to zero; arrays are left
// unspecified. No exception leaves it. An array may be NULL if its count is zero.
//
// Zero is the default of every member of an options struct or a description, and NULL options are
// the defaults. Each is copied with its strings and arrays, and need not outlive the call.
//
// A struct that the program fills in never changes its size. New members take the place of its
// `reserved`, which must be zero, so start from `{0}` or use designated initialisers. VarveSpan and
// VarveSystemCall, which Varve fills in, may grow at the end.
#ifndef VARVE_VARVE_H
#define VARVE_VARVE_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming)

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Errors

/// Later releases may add values.
typedef int32_t VarveStatus;
enum {
    VARVE_OK = 0,
    VARVE_ERROR_INVALID_ARGUMENT = 1, ///< A null pointer, or a value that the call cannot take.
    VARVE_ERROR_OUT_OF_MEMORY = 2,
    VARVE_ERROR_CALLBACK = 3,    ///< What `varve_fail` returns.
    VARVE_ERROR_UNSUPPORTED = 4, ///< This build of Varve lacks the feature.
    VARVE_ERROR_OTHER = 5,       ///< None of these kinds; see the message.
    VARVE_ERROR_DEAD_ENTITY = 6,
    VARVE_ERROR_MISSING_COMPONENT = 7,
    VARVE_ERROR_INVALID_COMPONENT = 8, ///< A bad description, or a null or foreign id.
    VARVE_ERROR_INVALID_BATCH = 9,
    VARVE_ERROR_INVALID_QUERY = 10,
    VARVE_ERROR_INVALID_SYSTEM = 11,
    VARVE_ERROR_INVALID_NAME = 12,
    VARVE_ERROR_DUPLICATE_NAME = 13,
    VARVE_ERROR_CYCLE = 14,
    VARVE_ERROR_ITERATING = 15, ///< The change would move rows that a query is walking.
    VARVE_ERROR_REENTERED = 16, ///< The call is not allowed from this callback.
    VARVE_ERROR_DETACHED = 17,  ///< The handle's world was destroyed.
    VARVE_ERROR_UNDECLARED_ACCESS = 18,
    VARVE_ERROR_PENDING_COMMANDS = 19,
    VARVE_ERROR_LIMIT_REACHED = 20,
    VARVE_ERROR_INCOMPATIBLE = 21, ///< The types of a snapshot or a save do not fit the world's.
    VARVE_ERROR_IO = 22,           ///< A file could not be read or written.
    VARVE_ERROR_CORRUPT = 23,
    VARVE_ERROR_TRUNCATED = 24,
    VARVE_ERROR_NEWER_FORMAT = 25,
    VARVE_ERROR_WRONG_BASE = 26,    ///< A delta is not from the state that the world is in.
    VARVE_ERROR_INVALID_TYPE = 27,  ///< A bad description of fields.
    VARVE_ERROR_STILL_TARGETED = 28 ///< A relation from a save refuses to lose its target.
};

/// The message of this thread's last failure, or "". Valid until its next failure.
const char* varve_last_error(void);

/// The constant's name, such as "VARVE_ERROR_CYCLE". Never NULL.
const char* varve_status_name(VarveStatus status);

/// Sets this thread's last error and gives VARVE_ERROR_CALLBACK, for a callback to return.
///
/// Any status but VARVE_OK from a callback ends the call that ran it, which returns that status
/// and passes the message on. A callback must not leave by `longjmp`.
VarveStatus varve_fail(const char* message);

// Worlds

/// Each handle has a `_destroy` function, which accepts NULL. They may be destroyed in any order,
/// but not from a callback that they are running.
typedef struct VarveWorld VarveWorld;
typedef struct VarveQuery VarveQuery;
typedef struct VarveCommands VarveCommands;
typedef struct VarveSchedule VarveSchedule;
typedef struct VarveSnapshot VarveSnapshot;
typedef struct VarveEntityMap VarveEntityMap;
typedef struct VarveBuffer VarveBuffer;

/// Both functions or neither. The calls for one world never overlap, but may come from any thread.
/// They go on until its last handle is destroyed, and any world that took on one of its snapshots.
typedef struct VarveAllocator {
    /// NULL if there is no memory. The alignment is a power of two, and may exceed `malloc`'s.
    void* (*allocate)(size_t size, size_t alignment, void* user);
    void (*deallocate)(void* memory, size_t size, size_t alignment, void* user);
    void* user;
} VarveAllocator;

typedef struct VarveWorldOptions {
    /// Supplies the world, its handles, queries, commands and snapshots.
    VarveAllocator allocator;
    uint64_t reserved[8];
} VarveWorldOptions;

VarveStatus varve_world_create(const VarveWorldOptions* options, VarveWorld** world);
VarveStatus varve_world_destroy(VarveWorld* world);

/// The number of live entities.
VarveStatus varve_world_size(const VarveWorld* world, size_t* size);

/// Drops empty tables and gives spare memory back. It is a structural change.
VarveStatus varve_world_shrink(VarveWorld* world);

// Component types

/// A component type within one world. Zero is null.
typedef struct VarveComponent {
    uint64_t bits;
} VarveComponent;

/// It changes speed and row order, never what a call means.
typedef int32_t VarveStorage;
enum {
    VARVE_STORAGE_TABLE = 0,       ///< A column in the entity's table. The fastest to iterate.
    VARVE_STORAGE_INTERLEAVED = 1, ///< Beside the entity's other interleaved components.
    VARVE_STORAGE_SPARSE = 2,      ///< Adding and removing it never moves the entity.
    VARVE_STORAGE_STABLE = 3       ///< An allocation that never moves.
};

/// For values that own something; plain data needs none. These must not call into Varve.
typedef struct VarveLifecycle {
    /// Makes a default value in raw memory. NULL fills it with zeros.
    void (*construct)(void* to, void* user);
    /// NULL copies the bytes, or forbids copies if `relocate` or `destroy` is set.
    void (*copy)(void* to, const void* from, void* user);
    /// Moves a value into raw memory and leaves `from` raw. NULL copies the bytes.
    void (*relocate)(void* to, void* from, void* user);
    void (*destroy)(void* value, void* user);
    /// NULL takes the fields, or without any, all the bytes. It forbids hashing if `copy`,
    /// `relocate` or `destroy` is set.
    uint64_t (*hash)(const void* value, void* user);
    void* user;
} VarveLifecycle;

/// What a field holds. For an enum, give the integer of its size.
typedef int32_t VarveKind;
enum {
    VARVE_KIND_BOOL = 1,
    VARVE_KIND_CHAR = 2, ///< Keep text as an array of these.
    VARVE_KIND_I8 = 3,
    VARVE_KIND_I16 = 4,
    VARVE_KIND_I32 = 5,
    VARVE_KIND_I64 = 6,
    VARVE_KIND_U8 = 7,
    VARVE_KIND_U16 = 8,
    VARVE_KIND_U32 = 9,
    VARVE_KIND_U64 = 10,
    VARVE_KIND_F32 = 11,
    VARVE_KIND_F64 = 12,
    VARVE_KIND_ENTITY = 13, ///< A merge points it to the copy.
    VARVE_KIND_STRUCT = 14
};

typedef struct VarveStructDesc VarveStructDesc;

typedef struct VarveField {
    const char* name;
    size_t offset;
    size_t size; ///< If not zero, the kind and the length must come to so many bytes.
    VarveKind kind;
    size_t length;                    ///< If not zero, the field is an array of so many.
    const VarveStructDesc* structure; ///< For VARVE_KIND_STRUCT, and no other.
    /// A save that has the field under one of these names loads too.
    const char* const* former_names;
    size_t former_name_count;
    uint64_t reserved[4];
} VarveField;

/// Gives a VarveField its name, offset and size: `{VARVE_FIELD(Body, x), .kind = VARVE_KIND_F32}`.
#define VARVE_FIELD(type, member) \
    .name = #member, .offset = offsetof(type, member), .size = sizeof(((type*)0)->member)

/// A struct within a component.
struct VarveStructDesc {
    const char* name;
    size_t size;
    const VarveField* fields;
    size_t field_count;
    uint64_t reserved[4];
};

typedef struct VarveComponentDesc {
    const char* name; ///< Unique in the world.
    size_t size;      ///< Zero makes a tag.
    /// Zero takes the largest power of two that divides the size, up to `malloc`'s alignment.
    size_t alignment;
    VarveStorage storage;
    bool transient; ///< Leaves it out of snapshots, hashes and saves.
    VarveLifecycle lifecycle;
    /// What is saved and hashed. To be saved, a component needs fields unless it is a tag or
    /// transient. One that has fields cannot have a `copy`, `relocate` or `destroy` function.
    const VarveField* fields;
    size_t field_count;
    uint64_t reserved[8];
} VarveComponentDesc;

/// The same description gives the same id again.
VarveStatus varve_component_register(VarveWorld* world, const VarveComponentDesc* desc,
                                     VarveComponent* component);

/// Gives the null id if there is none.
VarveStatus varve_component_find(const VarveWorld* world, const char* name,
                                 VarveComponent* component);

// Entities. Values are copied in. A pointer to one lasts until the next structural change: a call
// that spawns or destroys an entity, or adds or removes a component.

/// Zero is null. Once dead, an id stays dead.
typedef uint64_t VarveEntity;

typedef struct VarveValue {
    VarveComponent component;
    const void* data; ///< NULL asks for a default value.
} VarveValue;

/// `entity` may be NULL.
VarveStatus varve_spawn(VarveWorld* world, const VarveValue* values, size_t value_count,
                        VarveEntity* entity);

/// Destroys its descendants too. A dead id is no error here, nor in the next four.
VarveStatus varve_destroy(VarveWorld* world, VarveEntity entity);
VarveStatus varve_remove(VarveWorld* world, VarveEntity entity, VarveComponent component);
VarveStatus varve_alive(const VarveWorld* world, VarveEntity entity, bool* alive);
VarveStatus varve_has(const VarveWorld* world, VarveEntity entity, VarveComponent component,
                      bool* has);
VarveStatus varve_enabled(const VarveWorld* world, VarveEntity entity, VarveComponent component,
                          bool* enabled);

VarveStatus varve_get(const VarveWorld* world, VarveEntity entity, VarveComponent component,
                      const void** value);

/// Marks the value changed. Writes are tracked until the next snapshot, restore, hash or query for
/// changes; then ask again.
VarveStatus varve_get_mut(VarveWorld* world, VarveEntity entity, VarveComponent component,
                          void** value);

/// Adds or overwrites the component, and enables it. Only a tag's value may be NULL.
VarveStatus varve_set(VarveWorld* world, VarveEntity entity, VarveComponent component,
                      const void* value);

/// Adds a default value, or keeps the one that is there, and enables it.
VarveStatus varve_add(VarveWorld* world, VarveEntity entity, VarveComponent component);

/// A disabled component keeps its value and place, and queries treat it as absent.
VarveStatus varve_disable(VarveWorld* world, VarveEntity entity, VarveComponent component);
VarveStatus varve_enable(VarveWorld* world, VarveEntity entity, VarveComponent component);

/// Fills in the first `capacity` of the entity's components, and gives how many it has.
VarveStatus varve_components(const VarveWorld* world, VarveEntity entity, VarveValue* values,
                             size_t capacity, size_t* count);

// Batches. Each is checked before anything changes.

/// Fills `ids` with `count` new entities, all with copies of the same values.
VarveStatus varve_spawn_batch(VarveWorld* world, VarveEntity* ids, size_t count,
                              const VarveValue* values, size_t value_count);

/// The same where each `data` is an array of `count` values. Only a tag's may be NULL.
VarveStatus varve_spawn_columns(VarveWorld* world, VarveEntity* ids, size_t count,
                                const VarveValue* columns, size_t column_count);

/// `values` is an array of `count`. For a repeated id the last wins, and a dead id is an error.
VarveStatus varve_set_batch(VarveWorld* world, const VarveEntity* ids, size_t count,
                            VarveComponent component, const void* values);

/// Both skip dead and repeated ids.
VarveStatus varve_remove_batch(VarveWorld* world, const VarveEntity* ids, size_t count,
                               VarveComponent component);
VarveStatus varve_destroy_batch(VarveWorld* world, const VarveEntity* ids, size_t count);

// Resources: one value of a type, outside any entity. It keeps its address until removed.

/// A NULL value asks for a default one.
VarveStatus varve_resource_set(VarveWorld* world, VarveComponent type, const void* value);
VarveStatus varve_resource_remove(VarveWorld* world, VarveComponent type);
VarveStatus varve_resource_has(const VarveWorld* world, VarveComponent type, bool* has);
VarveStatus varve_resource_get(const VarveWorld* world, VarveComponent type, const void** value);
VarveStatus varve_resource_get_mut(VarveWorld* world, VarveComponent type, void** value);

// The hierarchy and names. Only `varve_attach` and `varve_name_set` refuse a dead id.

/// Makes `child` the last child of `parent`, replacing any earlier link.
VarveStatus varve_attach(VarveWorld* world, VarveEntity child, VarveEntity parent);
VarveStatus varve_detach(VarveWorld* world, VarveEntity child);

/// Gives zero for a root.
VarveStatus varve_parent(const VarveWorld* world, VarveEntity child, VarveEntity* parent);

/// Fills in the first `capacity` children, in order, and gives how many there are.
VarveStatus varve_children(const VarveWorld* world, VarveEntity parent, VarveEntity* children,
                           size_t capacity, size_t* count);

/// A name is UTF-8, and unique among siblings. Roots count as siblings.
VarveStatus varve_name_set(VarveWorld* world, VarveEntity entity, const char* name);
VarveStatus varve_name_remove(VarveWorld* world, VarveEntity entity);

/// Writes as `snprintf` does, and gives the whole name's length, which is zero if there is none.
/// `length` may be NULL.
VarveStatus varve_name_get(const VarveWorld* world, VarveEntity entity, char* name, size_t capacity,
                           size_t* length);

/// A path is names joined by dots, from a root down. Gives zero if there is no such entity.
VarveStatus varve_name_find(const VarveWorld* world, const char* path, VarveEntity* entity);

// Queries

/// The first five each pass a column. A write to any but the two that write is not tracked.
typedef int32_t VarveUse;
enum {
    VARVE_USE_READ = 0,
    VARVE_USE_WRITE = 1,
    VARVE_USE_OPTIONAL_READ = 2, ///< The column is NULL where it is absent or disabled.
    VARVE_USE_OPTIONAL_WRITE = 3,
    VARVE_USE_FROM_PARENT = 4, ///< The value of the nearest ancestor that has one, or NULL.
    VARVE_USE_WITH = 5,
    VARVE_USE_WITHOUT = 6,
    VARVE_USE_ANY_OF = 7,  ///< One of the terms that share a `clause` must match.
    VARVE_USE_CHANGED = 8, ///< Since the query last ran to its end. Its first run matches all.
    VARVE_USE_ADDED = 9
};

typedef struct VarveTerm {
    VarveComponent component;
    VarveUse use;
    uint8_t clause;
} VarveTerm;

typedef struct VarveQueryDesc {
    const VarveTerm* terms;
    size_t term_count;
    bool parents_first; ///< Visits the rows by their depth in the hierarchy.
    uint64_t reserved[8];
} VarveQueryDesc;

/// A run of rows, valid during the callback.
typedef struct VarveSpan {
    size_t count;
    const VarveEntity* entities;
    /// An array of `count` values for each term that passes a column, in the order of the terms.
    void* const* columns;
} VarveSpan;

typedef VarveStatus (*VarveSpanFn)(const VarveSpan* span, void* user);

/// A query is cached, so keep it.
VarveStatus varve_query_create(VarveWorld* world, const VarveQueryDesc* desc, VarveQuery** query);
VarveStatus varve_query_destroy(VarveQuery* query);

/// Calls `visit` for each run of contiguous rows. Meanwhile, a change that would move or destroy
/// those rows gives VARVE_ERROR_ITERATING; record it in a VarveCommands.
VarveStatus varve_query_each_span(const VarveQuery* query, VarveSpanFn visit, void* user);
VarveStatus varve_query_count(const VarveQuery* query, size_t* count);

/// Put this before the definition of a static callback to have its loops vectorised at -O2, as C++
/// callbacks are. On x86-64 with glibc it also adds an AVX2 copy, without FMA, which is chosen when
/// the program starts. Where the compiler can do neither, it is empty.
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) && \
    !defined(VARVE_STANDARD_CXX)
#define VARVE_DETAIL_OPTIMISE __attribute__((optimize("O3", "align-loops=64")))
#else
#define VARVE_DETAIL_OPTIMISE
#endif
#if defined(__x86_64__) && defined(__GLIBC__) && defined(__OPTIMIZE__) && !defined(__AVX2__) && \
    defined(__has_attribute) && !defined(__SANITIZE_THREAD__) && !defined(VARVE_STANDARD_CXX)
#if __has_attribute(target_clones)
#define VARVE_VECTORISED VARVE_DETAIL_OPTIMISE __attribute__((target_clones("avx2", "default")))
#endif
#endif
#ifndef VARVE_VECTORISED
#define VARVE_VECTORISED VARVE_DETAIL_OPTIMISE
#endif

// Commands: changes that are recorded now and applied later, in one step. Each verb means what it
// does on a world. A buffer belongs to one thread.

VarveStatus varve_commands_create(VarveWorld* world, VarveCommands** commands);

/// Drops what was not applied, and kills the ids that it handed out.
VarveStatus varve_commands_destroy(VarveCommands* commands);

/// Leaves the buffer empty. `skipped` may be NULL; it counts commands aimed at dead entities, and
/// toggles of absent components. If an initialiser fails, the buffer waits for another apply or a
/// discard. That initialiser and those before it do not run again, and their values are kept.
VarveStatus varve_commands_apply(VarveCommands* commands, size_t* skipped);
VarveStatus varve_commands_discard(VarveCommands* commands);

/// Gives the real id, which is alive from the apply on. `entity` may be NULL.
VarveStatus varve_defer_spawn(VarveCommands* commands, const VarveValue* values, size_t value_count,
                              VarveEntity* entity);

/// Gets a default value of each component, in order, just before the entity comes alive. It may
/// read the world, but not change its structure.
typedef VarveStatus (*VarveInitFn)(VarveEntity entity, void* const* values, void* user);

/// `initialise` runs during the apply, so `user` must last until then. `entity` may be NULL.
VarveStatus varve_defer_spawn_init(VarveCommands* commands, const VarveComponent* components,
                                   size_t component_count, VarveInitFn initialise, void* user,
                                   VarveEntity* entity);

VarveStatus varve_defer_destroy(VarveCommands* commands, VarveEntity entity);
VarveStatus varve_defer_set(VarveCommands* commands, VarveEntity entity, VarveComponent component,
                            const void* value);
VarveStatus varve_defer_add(VarveCommands* commands, VarveEntity entity, VarveComponent component);
VarveStatus varve_defer_remove(VarveCommands* commands, VarveEntity entity,
                               VarveComponent component);
VarveStatus varve_defer_disable(VarveCommands* commands, VarveEntity entity,
                                VarveComponent component);
VarveStatus varve_defer_enable(VarveCommands* commands, VarveEntity entity,
                               VarveComponent component);
VarveStatus varve_defer_attach(VarveCommands* commands, VarveEntity child, VarveEntity parent);
VarveStatus varve_defer_detach(VarveCommands* commands, VarveEntity child);
VarveStatus varve_defer_name_set(VarveCommands* commands, VarveEntity entity, const char* name);
VarveStatus varve_defer_name_remove(VarveCommands* commands, VarveEntity entity);

// Systems

/// What a system is given. It and its handles are the schedule's, and last for the call.
typedef struct VarveSystemCall {
    VarveWorld* world;
    VarveCommands* commands;          ///< NULL unless the description asked for it.
    const VarveQuery* const* streams; ///< One for each of the description's, in order.
    size_t stream_count;
    const VarveSpan* rows; ///< Empty unless the description has rows.
    float dt;              ///< The tick's seconds, or the step of a fixed system.
    float alpha;           ///< How far the clock is into the next fixed step, from 0 to 1.
    double elapsed;        ///< The sum of all ticks, this one included.
    uint64_t tick;         ///< The number of ticks before this one.
} VarveSystemCall;

typedef VarveStatus (*VarveSystemFn)(const VarveSystemCall* call, void* user);

typedef int32_t VarveAccessKind;
enum {
    VARVE_ACCESS_READ = 0,
    VARVE_ACCESS_WRITE = 1,
    VARVE_ACCESS_READ_RESOURCE = 2,
    VARVE_ACCESS_WRITE_RESOURCE = 3
};

typedef struct VarveAccess {
    VarveComponent component;
    VarveAccessKind kind;
} VarveAccess;

/// The rows, streams and accesses declare all the values that a system uses. Systems that do not
/// conflict may run side by side; what they share through `user` is theirs to guard.
typedef struct VarveSystemDesc {
    const char* name;
    VarveSystemFn run;
    void* user;
    /// If it has terms, `run` is called for each run of these rows, and otherwise once.
    VarveQueryDesc rows;
    /// Queries for `run` to iterate as it likes. Only `rows` can ask for changes.
    const VarveQueryDesc* streams;
    size_t stream_count;
    /// Resources, and components that it reaches only by id.
    const VarveAccess* accesses;
    size_t access_count;
    /// "input", "pre_update", "update", "post_update" or "render". NULL is "update".
    const char* phase;
    /// Other systems, by name. Otherwise those of a phase go in the order they were added.
    const char* before;
    const char* after;
    double fixed_step; ///< If not zero, it runs once for each whole step of so many seconds.
    bool commands;     ///< Gives it a buffer, which is applied at the end of the phase.
    bool flush;        ///< Applies the phase's commands so far as soon as it has run.
    bool parallel;     ///< Splits the rows among threads. It may write nothing else.
    bool exclusive;    ///< It runs alone, on the ticking thread, and may change anything.
    uint64_t reserved[16];
} VarveSystemDesc;

typedef struct VarveScheduleOptions {
    uint32_t threads; ///< Counts the caller. Zero is the same as one.
    const char* name; ///< What the world knows its clock by.
    uint64_t reserved[8];
} VarveScheduleOptions;

VarveStatus varve_schedule_create(VarveWorld* world, const VarveScheduleOptions* options,
                                  VarveSchedule** schedule);
VarveStatus varve_schedule_destroy(VarveSchedule* schedule);

/// Gives the result of running the systems one by one, on any number of threads. If one fails, the
/// commands still waiting are dropped, and the tick counts as taken.
VarveStatus varve_schedule_tick(VarveSchedule* schedule, float dt);

VarveStatus varve_system_add(VarveSchedule* schedule, const VarveSystemDesc* desc);

/// An unknown name is no error here, but is in the next two.
VarveStatus varve_system_remove(VarveSchedule* schedule, const char* name);
VarveStatus varve_system_disable(VarveSchedule* schedule, const char* name);
VarveStatus varve_system_enable(VarveSchedule* schedule, const char* name);

// Snapshots. One never changes, can be read on any thread, and may outlive its world.

/// Copies what was written since the last snapshot or restore, and shares the rest.
VarveStatus varve_snapshot_create(VarveWorld* world, VarveSnapshot** snapshot);
VarveStatus varve_snapshot_destroy(VarveSnapshot* snapshot);

/// Ids, order, values, links, resources and clocks all go back. The snapshot may be of any world
/// whose types agree with this one's.
VarveStatus varve_restore(VarveWorld* world, const VarveSnapshot* snapshot);

VarveStatus varve_snapshot_size(const VarveSnapshot* snapshot, size_t* size);
VarveStatus varve_snapshot_alive(const VarveSnapshot* snapshot, VarveEntity entity, bool* alive);
VarveStatus varve_snapshot_has(const VarveSnapshot* snapshot, VarveEntity entity,
                               VarveComponent component, bool* has);
VarveStatus varve_snapshot_get(const VarveSnapshot* snapshot, VarveEntity entity,
                               VarveComponent component, const void** value);

/// Equal states give equal hashes. A component's padding counts, unless it has fields or a `hash`
/// function.
VarveStatus varve_state_hash(VarveWorld* world, uint64_t* hash);

// Merging

typedef struct VarveMergeOptions {
    VarveEntity parent; ///< If not zero, the roots become its last children.
    uint64_t reserved[8];
} VarveMergeOptions;

/// Adds copies of the snapshot's entities under new ids, and the resources that the world lacks.
/// Entity fields point to the copies, or are zero if they pointed to a dead entity.
/// `map` may be NULL.
VarveStatus varve_merge(VarveWorld* world, const VarveSnapshot* snapshot,
                        const VarveMergeOptions* options, VarveEntityMap** map);
VarveStatus varve_entity_map_destroy(VarveEntityMap* map);

/// Gives zero for an id that was not alive in the source.
VarveStatus varve_entity_map_find(const VarveEntityMap* map, VarveEntity source, VarveEntity* copy);

/// Fills in the first `capacity` of the new entities, and gives how many there are.
VarveStatus varve_entity_map_entities(const VarveEntityMap* map, VarveEntity* copies,
                                      size_t capacity, size_t* count);

// Buffers: bytes that a save or a delta replaces, and leaves empty if it fails. A buffer belongs to
// no world, and reuses its memory.

VarveStatus varve_buffer_create(VarveBuffer** buffer);
VarveStatus varve_buffer_destroy(VarveBuffer* buffer);

/// The bytes last until the buffer is next filled, or is destroyed.
VarveStatus varve_buffer_get(const VarveBuffer* buffer, const void** data, size_t* size);

// Saves and deltas. In a build without varve::io, each function gives VARVE_ERROR_UNSUPPORTED.
// Paths are UTF-8.

typedef int32_t VarveFormat;
enum {
    VARVE_FORMAT_DEFAULT = 0, ///< JSON for a path that ends in ".json", and otherwise binary.
    VARVE_FORMAT_BINARY = 1,
    VARVE_FORMAT_JSON = 2
};

typedef int32_t VarveCompression;
enum { VARVE_COMPRESSION_NONE = 0, VARVE_COMPRESSION_FAST = 1, VARVE_COMPRESSION_SMALL = 2 };

/// Gets the part of the work that is done, from 0 to 1, now and then. It must not use the world or
/// the buffer. If it fails, the work is abandoned, and the world and any older file stay as they
/// were.
typedef VarveStatus (*VarveProgressFn)(double done, void* user);

typedef struct VarveSaveOptions {
    VarveFormat format;
    VarveCompression compression; ///< JSON is never compressed.
    VarveProgressFn progress;
    void* user;
    uint64_t reserved[8];
} VarveSaveOptions;

/// Writes all that a snapshot would have. A file is replaced in one step, once the new one is on
/// the disk. The world is needed alone meanwhile; a snapshot can be saved on any thread.
VarveStatus varve_save_file(const VarveWorld* world, const char* path,
                            const VarveSaveOptions* options);
VarveStatus varve_save_memory(const VarveWorld* world, VarveBuffer* buffer,
                              const VarveSaveOptions* options);
VarveStatus varve_snapshot_save_file(const VarveSnapshot* snapshot, const char* path,
                                     const VarveSaveOptions* options);
VarveStatus varve_snapshot_save_memory(const VarveSnapshot* snapshot, VarveBuffer* buffer,
                                       const VarveSaveOptions* options);

typedef struct VarveLoadOptions {
    /// A save whose contents would take more memory than about this is refused. Zero is 8 GiB.
    uint64_t max_bytes;
    VarveProgressFn progress;
    void* user;
    uint64_t reserved[8];
} VarveLoadOptions;

/// Replaces the world's state with a saved one, in either format. Components and their fields match
/// by name, so register them first. Any other component is kept, and is written by the next save.
/// The members of a value that the save lacks are zero; `construct` is not called.
VarveStatus varve_load_file(VarveWorld* world, const char* path, const VarveLoadOptions* options);
VarveStatus varve_load_memory(VarveWorld* world, const void* data, size_t size,
                              const VarveLoadOptions* options);

/// The state that a load would give this world, which stays as it is. Read it with the components
/// that the world has now.
VarveStatus varve_snapshot_load_file(const VarveWorld* world, const char* path,
                                     const VarveLoadOptions* options, VarveSnapshot** snapshot);
VarveStatus varve_snapshot_load_memory(const VarveWorld* world, const void* data, size_t size,
                                       const VarveLoadOptions* options, VarveSnapshot** snapshot);

/// As `varve_merge`, from a save.
VarveStatus varve_merge_file(VarveWorld* world, const char* path, const VarveMergeOptions* where,
                             const VarveLoadOptions* options, VarveEntityMap** map);
VarveStatus varve_merge_memory(VarveWorld* world, const void* data, size_t size,
                               const VarveMergeOptions* where, const VarveLoadOptions* options,
                               VarveEntityMap** map);

typedef struct VarveDeltaOptions {
    VarveCompression compression;
    uint64_t reserved[8];
} VarveDeltaOptions;

/// The bytes that take a world from the one state to the other.
VarveStatus varve_make_delta(const VarveSnapshot* before, const VarveSnapshot* after,
                             VarveBuffer* buffer, const VarveDeltaOptions* options);

typedef int32_t VarveVerify;
enum {
    VARVE_VERIFY_HASHES = 0, ///< The world has the sender's state hash, before and after.
    VARVE_VERIFY_CHANGES = 1 ///< Only that each change is possible, for types that differ.
};

typedef struct VarveApplyOptions {
    VarveVerify verify;
    uint64_t max_bytes; ///< As for a load.
    uint64_t reserved[8];
} VarveApplyOptions;

/// Gives VARVE_ERROR_WRONG_BASE if the world is not in the delta's first state.
VarveStatus varve_apply_delta(VarveWorld* world, const void* data, size_t size,
                              const VarveApplyOptions* options);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-*, readability-identifier-naming)

#endif
