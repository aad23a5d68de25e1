// What scripts can name besides entities: built-ins, the program's types, variables and functions,
// and what earlier scripts have defined.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <varve/script.hpp>

#include "syntax/tree.hpp"
#include "values/shape.hpp"

namespace varve::detail::script {

// The built-in entities that mean more than a tag does.
enum class Role : std::uint8_t {
    ordinary,
    prefab,
    disabled,
    is_a,
    has_slot,
    child_of,
    slot,
    slot_of,
    with,
    auto_override,
    default_child,
    definition,
    templated,
    module,
    final,
    exclusive,
    symmetric,
    transitive,
    sparse,
    pair_is_tag,
    on_instantiate,
    inherit,
    dont_inherit,
    on_delete_target,
    delete_source,
    panic,
    // These describe types. Their values never reach the world.
    structure,
    enumeration,
    bitmask,
    array,
    vector,
    map,
    member,
    constant,
    count,
};

// The functions that are not just numbers in and a number out.
enum class Intrinsic : std::uint8_t {
    no,
    pair,
    name,
    path,
    parent,
    has,
    doc,
    random_integer,
    random_real,
    // These take numbers, or structs of them.
    clamp,
    lerp,
    smoothstep,
    normalize,
    dot,
    length,
    length_sq,
};

struct Definition {
    enum class Kind : std::uint8_t { type, constant, function, templated };

    Kind kind = Kind::type;
    std::string path;
    const Shape* shape = nullptr; // The type, a function's result, or a template's props.
    Value value;                  // A constant's, or a template's defaults.
    Value state;                  // The defaults of a template's `mut` variables, if it has any.

    // A function has one of these three, or else a unit. A null shape is a struct of numbers.
    std::vector<const Shape*> parameters;
    double (*math)(double, double) = nullptr;
    Intrinsic intrinsic = Intrinsic::no;
    ScriptRunner::Function host;

    // The code of a template or a function, and the surroundings that it was defined in.
    std::shared_ptr<const Program> program;
    const Unit* unit = nullptr;
    std::vector<Value> captures;
    std::vector<std::string> usings;
    std::string home;
};

// A name in a tree of paths. It has no entity until a script needs one.
struct Item {
    [[nodiscard]] const Item* child(std::string_view name) const {
        const auto found = children.find(name);
        return found != children.end() ? found->second.get() : nullptr;
    }

    std::map<std::string, std::unique_ptr<Item>, std::less<>> children;
    std::shared_ptr<Definition> definition;
    std::string component; // The name of the program's component or declared type, if it is one.
    Role role = Role::ordinary;
    bool is_built_in = false;
};

class Library {
public:
    Library();

    // Makes the items on the way.
    Item& item(std::string_view path);

    // Takes in the types that have been declared or registered since the last call.
    void learn(const World& world);

    // Those registered since `learn` are the scripts' own, which only their entities name.
    void skip_new(const World& world) { known_components_ = world.component_ids().size(); }

    Definition& add_method(std::string_view name, const Shape& receiver);
    [[nodiscard]] const Definition* method(std::string_view name, const Shape& receiver) const;
    [[nodiscard]] std::vector<std::string> method_names(const Shape& receiver) const;

    [[nodiscard]] const std::string& path_of(Role role) const {
        return role_paths_[static_cast<std::size_t>(role)];
    }

    Shapes shapes;
    Item root;
    std::map<std::string, std::shared_ptr<Definition>, std::less<>> defined; // By scripts.
    const Shape* rng = nullptr;
    const Shape* pair = nullptr;

private:
    Item& built_in(std::string_view path, Role role = Role::ordinary, const Shape* shape = nullptr);
    Definition& built_in_function(std::string_view path, std::vector<const Shape*> parameters,
                                  const Shape* result);
    void add_core();
    void add_meta();
    void add_entity_methods();
    void add_math();
    void add_platform();

    std::map<std::pair<const Shape*, std::string>, Definition> methods_;
    std::string role_paths_[static_cast<std::size_t>(Role::count)];
    std::size_t known_components_ = 0;
    bool knows_declared_ = false;
};

} // namespace varve::detail::script
