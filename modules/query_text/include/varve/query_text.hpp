// Queries written as text, in the Flecs query language.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <varve/result.hpp>
#include <varve/snapshot.hpp>
#include <varve/world.hpp>

namespace varve {

namespace detail::query_text {
class Evaluator;
class Subject;
struct Compiled;
} // namespace detail::query_text

/// The parts of a failure's message, for a program that marks the place itself.
struct QueryDiagnostic {
    std::size_t line = 0;   ///< From 1.
    std::size_t column = 0; ///< From 1, in code points.
    std::size_t offset = 0; ///< In bytes from the start of the text.
    std::size_t size = 0;   ///< In bytes. Zero at the end of the text.
    std::string reason;
    std::string suggestion; ///< A name to put there, or empty.
};

/// Text beyond a limit fails with `Errc::limit_reached`.
struct TextQueryOptions {
    std::string_view name = "query"; ///< What messages call the text.
    std::size_t max_bytes = 65536;
    std::size_t max_terms = 128;           ///< At most 1,024.
    std::size_t max_variables = 64;        ///< At most 256, with `$this`.
    std::size_t max_nesting = 8;           ///< Of `{ }`. At most 64.
    QueryDiagnostic* diagnostic = nullptr; ///< Filled in if compiling fails.
};

/// A value for a variable, named without its `$`.
struct QueryArgument {
    std::string_view variable;
    Entity entity;
};

struct QueryRunOptions {
    std::span<const QueryArgument> arguments{};
    /// A step is one entity, link or term tried. More fail with `Errc::limit_reached`.
    std::uint64_t max_steps = 50'000'000;
    /// Asked every few thousand steps. If it gives false, the run fails in the same way.
    std::function<bool()> keep_going{};
    QueryDiagnostic* diagnostic = nullptr; ///< Filled in if the run fails.
};

/// What a name or a variable stands for: an entity, a component, or an entity that is a component.
struct QueryId {
    Entity entity{};
    ComponentId component{};
    /// Set where it is used as a component or a relation, `ChildOf` included, and "*" for what `_`
    /// matched. For an entity alone it is empty: ask `names().path`.
    std::string_view name{};

    /// False for nothing, such as a variable that is not set.
    explicit operator bool() const noexcept { return entity || !name.empty(); }
};

/// What one term matched.
struct QueryField {
    QueryId first{};  ///< The component or the relation. Nothing if the term matched no id.
    QueryId second{}; ///< A pair's target. Nothing for a root's `ChildOf`.
    QueryId source{}; ///< Where it was found. Nothing if that is an anonymous variable.
    bool is_pair = false;
    bool is_on_this = false;        ///< The term is about `$this`, which has the id itself.
    const void* value = nullptr;    ///< Null for a tag, and for what `_` matched.
    const Schema* schema = nullptr; ///< Of the value, for `Type::from`. Null if it has none.

    explicit operator bool() const noexcept { return static_cast<bool>(first); }
};

/// One result. It, and the names and values that it gives, last until the callback returns.
class QueryRow {
public:
    QueryRow(const QueryRow&) = delete;
    QueryRow& operator=(const QueryRow&) = delete;

    /// `$this`, or null if the query does not use it.
    [[nodiscard]] Entity entity() const noexcept { return *entity_; }

    /// By its name without the `$`. Throws unless that is "this" or one of the query's `variables`.
    [[nodiscard]] QueryId variable(std::string_view name) const;

    /// By its position in the query's `terms`. Throws if there is none.
    [[nodiscard]] QueryField field(std::size_t term) const;

private:
    friend class detail::query_text::Evaluator;

    QueryRow(detail::query_text::Evaluator& run, const Entity& entity) noexcept
        : run_(&run), entity_(&entity) {}

    detail::query_text::Evaluator* run_;
    const Entity* entity_;
};

/// A query compiled from text.
///
/// It never changes, is cheap to copy, and belongs to no world: each run looks its names up and
/// plans anew, on any world or snapshot. A name that is gone by then matches nothing. Runs only
/// read, so any number of threads may run one query at once.
class TextQuery {
public:
    /// Fails with `Errc::invalid_query` if the text is wrong, or has a name that is not known here.
    static Result<TextQuery> compile(const World& world, std::string_view text,
                                     const TextQueryOptions& options = {});
    static Result<TextQuery> compile(const Snapshot& snapshot, std::string_view text,
                                     const TextQueryOptions& options = {});

    /// Calls `callback(const QueryRow&)` for each result, until it returns false, if it returns a
    /// `bool`. A run that fails may have given some rows.
    ///
    /// The callback may write values. It should record structural changes in `Commands`: a direct
    /// one either throws, as in any iteration, or may or may not show in the later rows.
    template <class F>
    Result<void> each(const World& world, F&& callback, const QueryRunOptions& options = {}) const {
        return visit(world, until_false(callback), options);
    }

    template <class F>
    Result<void> each(const Snapshot& snapshot, F&& callback,
                      const QueryRunOptions& options = {}) const {
        return visit(snapshot, until_false(callback), options);
    }

    /// The number of rows.
    Result<std::size_t> count(const World& world, const QueryRunOptions& options = {}) const;
    Result<std::size_t> count(const Snapshot& snapshot, const QueryRunOptions& options = {}) const;

    /// The same query on the engine of typed queries: to write, to walk spans or to drive a system.
    /// It passes a pointer for each term that has a value, in order. Names are looked up once, now.
    ///
    /// Fails with `Errc::invalid_query` at the first term that no typed query could express.
    Result<DynamicQuery> to_dynamic(World& world) const;

    /// The text of each term. A chain of `||` is one term, and so is a scope.
    [[nodiscard]] std::span<const std::string> terms() const noexcept;

    /// Those that rows give besides `$this`, without their `$`, in the order of the text.
    [[nodiscard]] std::span<const std::string> variables() const noexcept;

private:
    using Compiled = detail::query_text::Compiled;
    using Subject = detail::query_text::Subject;
    using Visitor = std::function<bool(const QueryRow&)>;

    explicit TextQuery(std::shared_ptr<const Compiled> compiled) noexcept
        : compiled_(std::move(compiled)) {}

    template <class F>
    static Visitor until_false(F& callback) {
        return [&callback](const QueryRow& row) -> bool {
            if constexpr (std::is_void_v<std::invoke_result_t<F&, const QueryRow&>>) {
                callback(row);
                return true;
            } else {
                return callback(row);
            }
        };
    }

    static Result<TextQuery> compile_for(const Subject& subject, std::string_view text,
                                         const TextQueryOptions& options);
    Result<void> visit(const World& world, const Visitor& visitor,
                       const QueryRunOptions& options) const;
    Result<void> visit(const Snapshot& snapshot, const Visitor& visitor,
                       const QueryRunOptions& options) const;

    std::shared_ptr<const Compiled> compiled_;
};

} // namespace varve
