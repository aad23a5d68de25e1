// Scenes as text, in the language of Flecs Script.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <varve/reflect.hpp>
#include <varve/result.hpp>
#include <varve/world.hpp>

namespace varve {

namespace detail::script {
struct Program;
class Runner;
} // namespace detail::script

/// A script that goes past one of these fails with `Errc::limit_reached`. They count for one run.
struct ScriptLimits {
    /// Bytes in one file or text.
    std::size_t file_size = std::size_t{16} << 20U;
    /// Scopes and expressions within each other. This and `recursion` bound the stack.
    std::size_t nesting = 128;
    /// Functions and templates that are running at once.
    std::size_t recursion = 200;
    std::size_t include_depth = 16;
    /// Statements, turns of loops, calls and the like.
    std::uint64_t steps = 50'000'000;
    std::size_t entities = 2'000'000;
    /// Bytes in one string, and in one struct or array.
    std::size_t value_size = std::size_t{1} << 20U;
    /// Bytes of all the entities and values that it makes, temporary strings included.
    std::uint64_t memory = std::uint64_t{1} << 30U;
};

enum class ScriptIncludes : std::uint8_t { allow, forbid };

struct ScriptOptions {
    ScriptLimits limits{};
    ScriptIncludes includes = ScriptIncludes::allow;
    /// If it is set, an included file must lie in this folder once symbolic links are followed.
    /// A script that was parsed from text includes from here, or else from the working folder.
    std::filesystem::path include_root{};
};

/// A parsed script. It never changes, is cheap to copy, and can run in any world on any thread.
///
/// The message of a failure starts with `file:line:column:` and shows the line.
class Script {
public:
    /// The text is UTF-8 or UTF-16. The name appears in messages, and identifies it to `load`.
    [[nodiscard]] static Result<Script>
    parse(std::string_view text, std::string_view name = "script", const ScriptLimits& limits = {});

    /// Its name is the path, as it is given.
    [[nodiscard]] static Result<Script> read(const std::filesystem::path& file,
                                             const ScriptLimits& limits = {});

    Script(const Script&) = default;
    Script& operator=(const Script&) = default;
    ~Script() = default;

    [[nodiscard]] std::string_view name() const noexcept;

private:
    friend class ScriptRunner;

    explicit Script(std::shared_ptr<const detail::script::Program> program) noexcept
        : program_(std::move(program)) {}

    std::shared_ptr<const detail::script::Program> program_;
};

/// Runs scripts in one world, and keeps their templates, functions and exported constants.
///
/// A script that fails has changed nothing. While the runner lives, setting a template's component
/// runs the template again, and that call throws if the template fails.
///
/// The world must not be moved or destroyed while the runner is used. Call it where a structural
/// change is legal, and so not from a query, an observer or a function that a script is calling.
class ScriptRunner {
public:
    /// It gets the arguments, and a default value to fill in. It may throw, which fails the script.
    using Function = std::function<void(std::span<const ValueView> arguments, ValueRef result)>;

    explicit ScriptRunner(World& world, ScriptOptions options = {});
    ScriptRunner(ScriptRunner&& other) noexcept;
    ScriptRunner& operator=(ScriptRunner&& other) noexcept;

    /// What the scripts made stays in the world.
    ~ScriptRunner();

    /// Adds what the script makes to the world.
    Result<void> run(const Script& script);

    /// The same, in place of what the last script of this name made. An entity that both make under
    /// one path keeps its id, and whatever the program has added to it.
    Result<void> load(const Script& script);

    /// Reads and loads the file. Even if that fails, `poll` watches it and the files it includes.
    Result<void> watch(const std::filesystem::path& file);

    /// Loads each watched script again whose files have changed and then stayed the same since the
    /// last call. Gives how many it loaded, or the first failure, which it reports only once.
    Result<std::size_t> poll();

    /// Removes what the loaded script of this name made, and stops watching it.
    Result<void> unload(std::string_view name);

    /// The value of an expression, such as `rules.speed * 2` or `Lamp: {watts: 60}`. It can read
    /// the world, but cannot make an entity.
    Result<ValueArray> evaluate(std::string_view expression);

    // What the program offers to scripts. Each replaces what had that path or name before, and
    // throws `Errc::invalid_name` if it is empty.

    void set_variable(std::string_view path, ValueView value);

    template <class T>
        requires(!std::is_convertible_v<T, ValueView>)
    void set_variable(std::string_view path, const T& value) {
        if constexpr (std::is_convertible_v<const T&, std::string_view>) {
            set_variable(path, ValueView::of(std::string(value)));
        } else {
            set_variable(path, ValueView::of(value));
        }
    }

    void set_function(std::string_view path, std::span<const Type> parameters, const Type& result,
                      Function function);

    /// The first parameter is the value that it is called on.
    void set_method(std::string_view name, std::span<const Type> parameters, const Type& result,
                    Function function);

    /// These two take the types from the signature. Each can be any that `Type::of` knows.
    template <class F>
    void set_function(std::string_view path, F function) {
        offer(&ScriptRunner::set_function, path, std::function(std::move(function)));
    }

    template <class F>
    void set_method(std::string_view name, F function) {
        offer(&ScriptRunner::set_method, name, std::function(std::move(function)));
    }

private:
    using Setter = void (ScriptRunner::*)(std::string_view, std::span<const Type>, const Type&,
                                          Function);

    template <class R, class... Parameters>
    void offer(Setter setter, std::string_view name, std::function<R(Parameters...)> function) {
        const std::vector<Type> types{Type::of<std::remove_cvref_t<Parameters>>()...};
        auto call = [function = std::move(function)](std::span<const ValueView> arguments,
                                                     ValueRef result) {
            [&]<std::size_t... At>(std::index_sequence<At...>) {
                result.set(
                    function(arguments[At].template as<std::remove_cvref_t<Parameters>>()...));
            }(std::index_sequence_for<Parameters...>{});
        };
        (this->*setter)(name, types, Type::of<std::remove_cvref_t<R>>(), std::move(call));
    }

    [[nodiscard]] detail::script::Runner& runner() const;

    std::unique_ptr<detail::script::Runner> runner_;
};

} // namespace varve
