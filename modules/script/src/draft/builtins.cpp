// The names under `flecs`.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "draft/library.hpp"
#include "values/random.hpp"

namespace varve::detail::script {
namespace {

#if defined(_WIN32)
constexpr std::string_view system_name = "windows";
#elif defined(__ANDROID__)
constexpr std::string_view system_name = "android";
#elif defined(__EMSCRIPTEN__)
constexpr std::string_view system_name = "emscripten";
#elif defined(__linux__)
constexpr std::string_view system_name = "linux";
#elif defined(__FreeBSD__)
constexpr std::string_view system_name = "freebsd";
#elif defined(__APPLE__)
constexpr std::string_view system_name = "darwin";
#else
constexpr std::string_view system_name = "unknown";
#endif

#if defined(__clang__)
constexpr std::string_view compiler_name = "clang";
#elif defined(_MSC_VER)
constexpr std::string_view compiler_name = "msvc";
#elif defined(__MINGW32__)
constexpr std::string_view compiler_name = "mingw";
#elif defined(__GNUC__)
constexpr std::string_view compiler_name = "gcc";
#else
constexpr std::string_view compiler_name = "unknown";
#endif

using Math = std::pair<const char*, double (*)(double, double)>;

#define VARVE_MATH(name) Math(#name, [](double x, double) { return std::name(x); })
constexpr Math unary_math[] = {
    VARVE_MATH(cos),
    VARVE_MATH(sin),
    VARVE_MATH(tan),
    VARVE_MATH(acos),
    VARVE_MATH(asin),
    VARVE_MATH(atan),
    VARVE_MATH(cosh),
    VARVE_MATH(sinh),
    VARVE_MATH(tanh),
    VARVE_MATH(acosh),
    VARVE_MATH(asinh),
    VARVE_MATH(atanh),
    VARVE_MATH(exp),
    VARVE_MATH(exp2),
    VARVE_MATH(log),
    VARVE_MATH(log2),
    VARVE_MATH(log10),
    VARVE_MATH(sqrt),
    VARVE_MATH(ceil),
    VARVE_MATH(floor),
    VARVE_MATH(round),
    VARVE_MATH(abs),
    Math("sqr", [](double x, double) { return x * x; }),
};
#undef VARVE_MATH

constexpr Math binary_math[] = {
    Math("atan2", [](double y, double x) { return std::atan2(y, x); }),
    Math("pow", [](double x, double y) { return std::pow(x, y); }),
    Math("min", [](double x, double y) { return std::fmin(x, y); }),
    Math("max", [](double x, double y) { return std::fmax(x, y); }),
    Math("perlin2", [](double x, double y) { return perlin(x, y); }),
    Math("ldexp",
         [](double x, double power) {
             constexpr double widest = 4096;
             return std::ldexp(x, static_cast<int>(std::fmin(std::fmax(power, -widest), widest)));
         }),
};

void make_constant(Item& item, const Shape& shape, const void* value) {
    item.definition = std::make_shared<Definition>();
    item.definition->kind = Definition::Kind::constant;
    item.definition->value.reset(shape, value);
}

} // namespace

Item& Library::built_in(std::string_view path, Role role, const Shape* shape) {
    const std::string whole = "flecs." + std::string(path);
    for (std::size_t dot = 0; (dot = whole.find('.', dot + 1)) != std::string::npos;) {
        item(whole.substr(0, dot)).is_built_in = true;
    }
    Item& made = item(whole);
    made.is_built_in = true;
    made.role = role;
    if (std::string& known = role_paths_[static_cast<std::size_t>(role)]; known.empty()) {
        known = whole;
    }
    if (shape != nullptr) {
        made.definition = std::make_shared<Definition>();
        made.definition->shape = shape;
    }
    return made;
}

Definition& Library::built_in_function(std::string_view path, std::vector<const Shape*> parameters,
                                       const Shape* result) {
    Definition& function = *(built_in(path).definition = std::make_shared<Definition>());
    function.kind = Definition::Kind::function;
    function.path = path.substr(path.rfind('.') + 1);
    function.parameters = std::move(parameters);
    function.shape = result;
    return function;
}

void Library::add_core() {
    static constexpr std::pair<const char*, Role> roles[] = {
        {"Prefab", Role::prefab},
        {"prefab", Role::prefab},
        {"Disabled", Role::disabled},
        {"IsA", Role::is_a},
        {"HasSlot", Role::has_slot},
        {"ChildOf", Role::child_of},
        {"slot", Role::slot},
        {"SlotOf", Role::slot_of},
        {"With", Role::with},
        {"AutoOverride", Role::auto_override},
        {"Module", Role::module},
        {"Final", Role::final},
        {"Exclusive", Role::exclusive},
        {"Symmetric", Role::symmetric},
        {"Transitive", Role::transitive},
        {"Sparse", Role::sparse},
        {"DontFragment", Role::sparse},
        {"PairIsTag", Role::pair_is_tag},
        {"OnInstantiate", Role::on_instantiate},
        {"Inherit", Role::inherit},
        {"DontInherit", Role::dont_inherit},
        {"OnDeleteTarget", Role::on_delete_target},
        {"Delete", Role::delete_source},
        {"Panic", Role::panic},
    };
    for (const auto& [name, role] : roles) {
        built_in(std::string("core.") + name, role);
    }
    for (const char* name :
         {"Acyclic", "CanToggle", "Component", "DependsOn", "Inheritable", "NotQueryable",
          "OnDelete", "OneOf", "OrderedChildren", "Override", "Reflexive", "Relationship", "Remove",
          "Singleton", "Target", "Trait", "Traversable"}) {
        built_in(std::string("core.") + name);
    }
    const Type& entity = Type::of<Entity>();
    built_in(
        "core.DefaultChildComponent", Role::default_child,
        &shapes.of(Type::structure("flecs.core.DefaultChildComponent", {{"component", entity}})));
    built_in("core.constant", Role::constant, &shapes.of(TypeKind::i64));
    pair = &shapes.of(Type::structure("flecs.core.Pair", {{"first", entity}, {"second", entity}}));
    const Shape* const one = &shapes.of(entity);
    built_in_function("script.core.pair", {one, one}, pair).intrinsic = Intrinsic::pair;
}

void Library::add_meta() {
    static constexpr std::pair<const char*, TypeKind> scalars[] = {
        {"bool", TypeKind::boolean},  {"char", TypeKind::character}, {"byte", TypeKind::u8},
        {"i8", TypeKind::i8},         {"i16", TypeKind::i16},        {"i32", TypeKind::i32},
        {"i64", TypeKind::i64},       {"iptr", TypeKind::i64},       {"u8", TypeKind::u8},
        {"u16", TypeKind::u16},       {"u32", TypeKind::u32},        {"u64", TypeKind::u64},
        {"uptr", TypeKind::u64},      {"f32", TypeKind::f32},        {"f64", TypeKind::f64},
        {"string", TypeKind::string}, {"entity", TypeKind::entity},  {"id", TypeKind::entity},
    };
    for (const auto& [name, kind] : scalars) {
        built_in(std::string("meta.") + name, Role::ordinary, &shapes.of(kind));
    }
    built_in("meta.Definition", Role::definition);
    built_in("script.Template", Role::templated);
    built_in("meta.struct", Role::structure);

    // The code that builds types reads these fields by name.
    const auto describe = [this](const char* name, Role role, std::vector<Field> fields) {
        built_in(std::string("meta.") + name, role,
                 &shapes.of(Type::structure(name, std::move(fields))));
    };
    const Field type{"type", Type::of<Entity>()};
    const Field count{"count", Type::of<std::uint32_t>()};
    describe("enum", Role::enumeration, {{"underlying_type", type.type}});
    describe("bitmask", Role::bitmask, {{"underlying_type", type.type}});
    describe("array", Role::array, {type, count});
    describe("vector", Role::vector, {type});
    describe("map", Role::map, {{"key_type", type.type}, type});
    describe("member", Role::member, {type, count, {"unit", type.type}});
}

void Library::add_entity_methods() {
    const Shape& entity = shapes.of(TypeKind::entity);
    const auto add = [&](std::string_view name, Intrinsic intrinsic,
                         TypeKind result) -> Definition& {
        Definition& method = add_method(name, entity);
        method.intrinsic = intrinsic;
        method.shape = &shapes.of(result);
        return method;
    };
    add("name", Intrinsic::name, TypeKind::string);
    add("path", Intrinsic::path, TypeKind::string);
    add("parent", Intrinsic::parent, TypeKind::entity);
    add("has", Intrinsic::has, TypeKind::boolean).parameters.push_back(pair);
    for (const std::string name : {"name", "brief", "detail", "link", "color", "uuid"}) {
        built_in("doc." + name, Role::ordinary, &shapes.of(TypeKind::string));
        add("doc_" + name, Intrinsic::doc, TypeKind::string).home = "flecs.doc." + name;
    }
}

void Library::add_math() {
    const std::string math = "script.math.";
    const Shape* const real = &shapes.of(TypeKind::f64);
    for (const auto& [name, function] : unary_math) {
        built_in_function(math + name, {real}, real).math = function;
    }
    for (const auto& [name, function] : binary_math) {
        built_in_function(math + name, {real, real}, real).math = function;
    }
    const Shape* const any = nullptr;
    built_in_function(math + "clamp", {any, any, any}, any).intrinsic = Intrinsic::clamp;
    built_in_function(math + "lerp", {any, any, real}, any).intrinsic = Intrinsic::lerp;
    built_in_function(math + "smoothstep", {any, any, real}, any).intrinsic = Intrinsic::smoothstep;
    built_in_function(math + "normalize", {any}, any).intrinsic = Intrinsic::normalize;
    built_in_function(math + "dot", {any, any}, real).intrinsic = Intrinsic::dot;
    built_in_function(math + "length", {any}, real).intrinsic = Intrinsic::length;
    built_in_function(math + "length_sq", {any}, real).intrinsic = Intrinsic::length_sq;
    make_constant(built_in(math + "PI"), *real, &std::numbers::pi);
    make_constant(built_in(math + "E"), *real, &std::numbers::e);

    const Shape* const whole = &shapes.of(TypeKind::u64);
    rng = &shapes.of(
        Type::structure("flecs.script.math.Rng", {{"seed", whole->type}, {"stream", whole->type}}));
    built_in(math + "Rng", Role::ordinary, rng);
    for (const Shape* const number : {whole, real}) {
        Definition& draw = add_method(number == real ? "f" : "u", *rng);
        draw.intrinsic = number == real ? Intrinsic::random_real : Intrinsic::random_integer;
        draw.parameters.push_back(number);
        draw.shape = number;
    }
}

void Library::add_platform() {
    const std::string platform = "script.platform.";
    const std::string system(system_name);
    const std::string compiler(compiler_name);
    make_constant(built_in(platform + "os"), shapes.of(TypeKind::string), &system);
    make_constant(built_in(platform + "compiler"), shapes.of(TypeKind::string), &compiler);
    const std::pair<const char*, bool> truths[] = {
        {"WINDOWS", system == "windows"},
        {"POSIX", system != "windows" && system != "unknown"},
        {"ANDROID", system == "android"},
        {"LINUX", system == "linux"},
        {"FREEBSD", system == "freebsd"},
        {"DARWIN", system == "darwin"},
        {"EMSCRIPTEN", system == "emscripten"},
        {"MINGW", compiler == "mingw"},
        {"GNU", compiler == "gcc"},
    };
    for (const auto& [name, truth] : truths) {
        make_constant(built_in(platform + name), shapes.of(TypeKind::boolean), &truth);
    }
}

} // namespace varve::detail::script
