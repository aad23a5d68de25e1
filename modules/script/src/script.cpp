#include <varve/script.hpp>

#include "runner.hpp"

namespace varve {
namespace {

using detail::script::Definition;
using detail::script::Library;

void check_script_name(std::string_view name) {
    for (const detail::script::Segment& segment : detail::script::split_path(name)) {
        if (segment.text.empty()) {
            detail::raise(Errc::invalid_name, "cannot offer \"" + std::string(name) +
                                                  "\" to scripts: a part of the name is empty.");
        }
    }
}

void describe_function(Definition& definition, Library& library, std::span<const Type> parameters,
                       const Type& result, ScriptRunner::Function function) {
    definition.kind = Definition::Kind::function;
    definition.parameters.clear();
    for (const Type& type : parameters) {
        definition.parameters.push_back(&library.shapes.of(type));
    }
    definition.shape = &library.shapes.of(result);
    definition.host = std::move(function);
}

} // namespace

Result<Script> Script::parse(std::string_view text, std::string_view name,
                             const ScriptLimits& limits) {
    auto program = detail::script::parse({std::string(name), {}, {}}, text,
                                         detail::script::Grammar::statements, limits);
    return program ? Result<Script>(Script(std::move(program).value())) : program.error();
}

Result<Script> Script::read(const std::filesystem::path& file, const ScriptLimits& limits) {
    const ScriptOptions options{limits};
    auto program = detail::script::Files(options).read(file, detail::script::text_of(file));
    return program ? Result<Script>(Script(std::move(program).value())) : program.error();
}

std::string_view Script::name() const noexcept {
    return program_->source.name;
}

ScriptRunner::ScriptRunner(World& world, ScriptOptions options)
    : runner_(std::make_unique<detail::script::Runner>(world, std::move(options))) {}

ScriptRunner::ScriptRunner(ScriptRunner&& other) noexcept = default;
ScriptRunner& ScriptRunner::operator=(ScriptRunner&& other) noexcept = default;
ScriptRunner::~ScriptRunner() = default;

detail::script::Runner& ScriptRunner::runner() const {
    if (runner_ == nullptr) {
        detail::raise(Errc::detached,
                      "the ScriptRunner was moved from. Assign another one to it first.");
    }
    return *runner_;
}

Result<void> ScriptRunner::run(const Script& script) {
    return runner().run(*script.program_);
}

Result<void> ScriptRunner::load(const Script& script) {
    return runner().load(*script.program_);
}

Result<void> ScriptRunner::watch(const std::filesystem::path& file) {
    return runner().watch(file);
}

Result<std::size_t> ScriptRunner::poll() {
    return runner().poll();
}

Result<void> ScriptRunner::unload(std::string_view name) {
    return runner().unload(name);
}

Result<ValueArray> ScriptRunner::evaluate(std::string_view expression) {
    return runner().evaluate(expression);
}

void ScriptRunner::set_variable(std::string_view path, ValueView value) {
    check_script_name(path);
    Library& library = runner().library();
    auto constant = std::make_shared<Definition>();
    constant->kind = Definition::Kind::constant;
    constant->value.reset(library.shapes.of(value.type()), value.data());
    library.item(path).definition = std::move(constant);
}

void ScriptRunner::set_function(std::string_view path, std::span<const Type> parameters,
                                const Type& result, Function function) {
    check_script_name(path);
    if (!function) {
        detail::raise(Errc::invalid_type,
                      "cannot offer " + std::string(path) + " to scripts: the function is empty.");
    }
    Library& library = runner().library();
    auto definition = std::make_shared<Definition>();
    definition->path = path;
    describe_function(*definition, library, parameters, result, std::move(function));
    library.item(path).definition = std::move(definition);
}

void ScriptRunner::set_method(std::string_view name, std::span<const Type> parameters,
                              const Type& result, Function function) {
    check_script_name(name);
    if (!function || parameters.empty()) {
        detail::raise(Errc::invalid_type,
                      "cannot offer " + std::string(name) +
                          " to scripts: a method is a function of the value that it is called on.");
    }
    Library& library = runner().library();
    describe_function(library.add_method(name, library.shapes.of(parameters[0])), library,
                      parameters, result, std::move(function));
}

} // namespace varve
