// The protocol between compiled query code, which finds rows, and the inline loops that visit them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include <varve/detail/source.hpp>
#include <varve/detail/term_list.hpp>
#include <varve/detail/tether.hpp>
#include <varve/entity.hpp>

namespace varve::detail {

class QueryState;
struct Lookup;
struct QueryAccess;

// Runs of rows that are contiguous in every field. Run `i` has `counts[i]` rows, and with K
// fields its columns start at `columns[i * K]`. An absent optional column is null.
struct Runs {
    const Entity** entities = nullptr;
    std::uint32_t* counts = nullptr;
    void** columns = nullptr;
    // If not null, the runs are not contiguous: each field's cells are this far apart.
    const std::size_t* strides = nullptr;
    std::uint64_t boxed = 0; // With strides: the fields whose cells point to their values.
    std::uint32_t size = 0;
    bool single_rows = false; // Every run has one row, and `counts` is not filled in.
    bool far_apart = false;   // The runs are too short and scattered for the CPU to prefetch.
    bool vectorise = false;
};

// Starts on the columns of the run after next. The CPU's own prefetcher takes over from there.
VARVE_INLINE void prefetch_ahead(const Runs& runs, std::size_t run, std::size_t fields) noexcept {
    if (runs.far_apart && run + 2 < runs.size) {
        for (std::size_t field = 0; field != fields; ++field) {
            const auto start =
                reinterpret_cast<std::uintptr_t>(runs.columns[(run + 2) * fields + field]);
            for (std::size_t line = 0; line < 4; ++line) {
                VARVE_PREFETCH(reinterpret_cast<const void*>(start + 64 * line));
            }
        }
    }
}

enum class Delivery : std::uint8_t {
    fastest,      // Any of the three forms.
    no_strides,   // Contiguous runs where they are long, and otherwise single rows.
    longest_runs, // Contiguous runs wherever there are any.
    single_rows,
};

// Each of these takes the Runs of an open iteration.
// Refills `runs`. False at the end, which is what counts as a run of a Changed query.
bool advance(Runs& runs);
// Ends an iteration that has reached its end, and applies the commands that observers recorded.
void finish(Runs& runs);
// Ends it early, after all of the current runs were handed out.
void close(Runs& runs) noexcept;
// Ends it after the first `run` runs, and `rows` rows of the next, were handed out.
void close(Runs& runs, std::uint32_t run, std::size_t rows) noexcept;

// An open iteration. While it lives, the world refuses to move the rows it walks.
class Walk {
public:
    explicit Walk(Runs& runs) noexcept : runs_(&runs) {}
    Walk(const Walk&) = delete;
    Walk& operator=(const Walk&) = delete;

    ~Walk() {
        if (runs_ != nullptr) {
            close(*runs_);
        }
    }

    // Once false, the iteration is over.
    [[nodiscard]] bool next() {
        if (advance(*runs_)) {
            return true;
        }
        end();
        return false;
    }

    void end() { finish(*std::exchange(runs_, nullptr)); }

private:
    Runs* runs_;
};

Runs& open_uncached(const Lookup& world, std::span<const TermSpec> terms);
std::size_t count_uncached(const Lookup& world, std::span<const TermSpec> terms);

// A comparison or a key function for one component, with the closure that it calls.
struct Ordering {
    const TypeInfo* component = nullptr;
    const TypeInfo* closure_type = nullptr;
    Source closure;
    bool (*less)(const void* closure, const void* left, const void* right) = nullptr;
    std::int64_t (*key)(const void* closure, const void* value) = nullptr;
};

// Which of a query's rows a handle covers.
struct Window {
    static constexpr std::size_t all = ~std::size_t{0};

    struct Target {
        const TypeInfo* relation = nullptr;
        Entity entity;
    };

    std::size_t first = 0;
    std::size_t count = all;
    std::int64_t group = 0;
    std::uint64_t parent = 0; // If not zero, the rows are among those of this open iteration.
    bool one_group = false;
    bool partial = false;
    std::uint8_t target_count = 0;
    Target targets[limits::query_targets] = {};
};

// All that a cached query does without knowing its types.
class QueryCore {
public:
    QueryCore() noexcept = default;
    QueryCore(const Lookup& world, std::span<const TermSpec> terms);

    [[nodiscard]] Runs& open(Delivery delivery) const;
    [[nodiscard]] std::size_t count() const;
    [[nodiscard]] std::size_t field_count() const;
    [[nodiscard]] bool contains(Entity entity) const;

    // Throws if there is no world.
    [[nodiscard]] QueryState& state() const;
    [[nodiscard]] const Window& window() const noexcept { return window_; }

    // Null unless the entity matches and has the component enabled. The component must be a
    // field, and a written one for `Use::write`.
    [[nodiscard]] void* find(const TypeInfo& type, Entity entity, Use use) const;
    [[nodiscard]] void* get(const TypeInfo& type, Entity entity, Use use) const;

    // The same as `find`, and quicker for knowing which field it is.
    template <Use U>
    [[nodiscard]] void* find_field(const TypeInfo& type, Entity entity, std::size_t field) const;

    [[nodiscard]] const TypeInfo& type_of(ComponentId id) const;
    void order(const Ordering& ordering);
    void order_by_depth() const;
    [[nodiscard]] QueryCore related_to(const TypeInfo& relation, Entity target) const;
    [[nodiscard]] QueryCore slice(std::size_t first, std::size_t count) const;
    [[nodiscard]] QueryCore group(std::int64_t key) const;

    // The same rows in the same order, with a cache and cursors of its own.
    [[nodiscard]] QueryCore independent_copy() const;

    // Calls `visit(key, QueryCore rows)` for each group.
    template <class Visit>
    void each_group(Visit visit) const {
        QueryCore rows = *this;
        Runs& runs = open_groups();
        Walk walk(runs);
        for (std::int64_t key = 0; next_group(runs, rows.window_, key);) {
            visit(key, rows);
        }
        walk.end();
    }

private:
    void check_grouped() const;
    [[nodiscard]] Runs& open_groups() const;
    static bool next_group(Runs& runs, Window& rows, std::int64_t& key) noexcept;

    Tether state_;
    Window window_;
};

template <class F>
Ordering ordering_with(const TypeInfo& component, F& closure) noexcept {
    return {&component, &closure_info<F>, {&closure, &make_from<F, F&&>}};
}

// `Value` is the component's type, or void to pass pointers on.
template <class Value>
VARVE_INLINE decltype(auto) argument_for(const void* value) noexcept {
    if constexpr (std::is_void_v<Value>) {
        return value;
    } else {
        return *static_cast<const Value*>(value);
    }
}

template <class Value, class Less>
Ordering sorting(const TypeInfo& component, Less& less) noexcept {
    Ordering ordering = ordering_with(component, less);
    ordering.less = [](const void* closure, const void* left, const void* right) -> bool {
        return (*static_cast<const Less*>(closure))(argument_for<Value>(left),
                                                    argument_for<Value>(right));
    };
    return ordering;
}

template <class Value, class Key>
Ordering grouping(const TypeInfo& component, Key& key) noexcept {
    Ordering ordering = ordering_with(component, key);
    ordering.key = [](const void* closure, const void* value) {
        const auto group = (*static_cast<const Key*>(closure))(argument_for<Value>(value));
        static_assert(std::is_integral_v<decltype(group)> || std::is_enum_v<decltype(group)>,
                      "a group key must be an integer or an enum");
        return static_cast<std::int64_t>(group);
    };
    return ordering;
}

} // namespace varve::detail
