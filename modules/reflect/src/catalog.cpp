// The types that a program has: made at run time, or declared.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "node.hpp"

namespace varve {
namespace detail {
namespace {

// A world with static storage may use types after other statics have been destroyed.
template <class T>
class Lasting {
public:
    template <class... Args>
    explicit Lasting(Args&&... args) {
        ::new (bytes_) T(std::forward<Args>(args)...);
    }

    T* operator->() noexcept { return std::launder(reinterpret_cast<T*>(bytes_)); }

private:
    alignas(T) std::byte bytes_[sizeof(T)];
};

struct Catalog {
    std::mutex mutex;
    std::map<std::string_view, const TypeNode*> run_time; // By identity.
    Enlistment* declared = nullptr;
    std::vector<const Type*> kept; // So that a leak checker can reach them.
};

Catalog& catalog() noexcept {
    static Lasting<Catalog> one;
    return *one.operator->();
}

// Equal for equal descriptions. The types within are there by address, as there is one of each.
std::string identity_of(const TypeRecipe& recipe) {
    std::string bytes;
    const auto add = [&bytes](auto number) {
        bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    };
    const auto add_names = [&](const std::string& name, const std::vector<std::string>& former) {
        add(former.size());
        add(name.size());
        bytes += name;
        for (const std::string& one : former) {
            add(one.size());
            bytes += one;
        }
    };
    add(recipe.kind);
    add_names(recipe.name, recipe.former_names);
    add(recipe.version);
    add(recipe.length);
    add(recipe.size);
    add(recipe.alignment);
    add(recipe.element ? &node_of(*recipe.element) : nullptr);
    add(recipe.key ? &node_of(*recipe.key) : nullptr);
    for (const Field& field : recipe.fields) {
        add_names(field.name, field.former_names);
        add(&node_of(field.type));
        add(recipe.size != 0 ? field.offset : 0);
    }
    for (const Constant& constant : recipe.constants) {
        add_names(constant.name, constant.former_names);
        add(constant.value);
    }
    return bytes;
}

TypeRecipe portable_recipe(const TypeRecipe& recipe) {
    const auto portable = [](const std::optional<Type>& type) {
        return type ? std::optional(type->portable()) : std::nullopt;
    };
    TypeRecipe plain{.kind = recipe.kind,
                     .name = recipe.kind < TypeKind::array ? recipe.name : std::string(),
                     .version = recipe.version,
                     .element = portable(recipe.element),
                     .key = portable(recipe.key),
                     .length = recipe.length};
    for (const Field& field : recipe.fields) {
        plain.fields.push_back({field.name, field.type.portable()});
    }
    for (const Constant& constant : recipe.constants) {
        plain.constants.push_back({constant.name, constant.value});
    }
    return plain;
}

Type intern(TypeRecipe recipe) {
    std::string identity = identity_of(recipe);
    TypeRecipe portable = portable_recipe(recipe);
    auto made = std::make_unique<TypeNode>(std::move(recipe));
    if (identity_of(portable) != identity) {
        made->portable = intern(std::move(portable));
    }
    made->identity = std::move(identity);

    const std::lock_guard lock(catalog().mutex);
    const auto [place, is_new] = catalog().run_time.emplace(made->identity, made.get());
    return is_new ? TypeAccess::adopt(*made.release()) : TypeAccess::share(*place->second);
}

Type make_enum(TypeKind kind, std::string_view name, std::vector<Constant> constants,
               TypeKind number) {
    return intern({.kind = kind,
                   .name = std::string(name),
                   .constants = std::move(constants),
                   .element = Type::scalar(number)});
}

template <class T>
const Type& make_scalar(TypeKind kind, const char* name) {
    TypeRecipe recipe = recipe_for<T>(kind);
    recipe.name = name;
    recipe.lifecycle = kind == TypeKind::string ? recipe.lifecycle : Lifecycle{};
    static Lasting<TypeNode> node(std::move(recipe));
    static Lasting<Type> type(TypeAccess::adopt(*node.operator->()));
    return *type.operator->();
}

} // namespace

// The node goes after the lock, as it releases the types within it.
void release_last(const TypeNode& node) noexcept {
    std::unique_ptr<const TypeNode> gone;
    const std::lock_guard lock(catalog().mutex);
    if (node.count.fetch_sub(1) == 1) {
        catalog().run_time.erase(node.identity);
        gone.reset(&node);
    }
}

const Type& keep_forever(const Type& type) {
    auto kept = std::make_unique<const Type>(type);
    const std::lock_guard lock(catalog().mutex);
    catalog().kept.push_back(kept.get());
    return *kept.release();
}

const Type& make_native_type(TypeRecipe recipe) {
    auto made = std::make_unique<TypeNode>(std::move(recipe));
    made->portable = intern(portable_recipe(*made));
    const Type& type = keep_forever(TypeAccess::adopt(*made));
    made.release(); // NOLINT(bugprone-unused-return-value): the kept type has it.
    return type;
}

Making::Making(bool& flag, std::string_view name) : flag_(flag) {
    if (std::exchange(flag_, true)) {
        fail_type("the declaration of " + std::string(name) +
                  " contains itself. Keep a tree as entities, or as a vector with indexes.");
    }
}

Enlistment::Enlistment(std::string_view declared_name, const TypeInfo& linked,
                       const Type& (*getter)(), std::vector<std::string> (*former)()) noexcept
    : name(declared_name), type(getter), former_names(former) {
    if (linked.declared == nullptr) {
        std::fprintf(stderr,
                     "varve: a source file uses %s without seeing its declaration. Put "
                     "VARVE_REFLECT beside the type, in its header.\n",
                     std::string(linked.name).c_str());
        std::abort();
    }
    const std::lock_guard lock(catalog().mutex);
    next = std::exchange(catalog().declared, this);
}

Enlistment::~Enlistment() {
    const std::lock_guard lock(catalog().mutex);
    Enlistment** place = &catalog().declared;
    while (*place != this) {
        place = &(*place)->next;
    }
    *place = next;
}

} // namespace detail

const Type& Type::scalar(TypeKind kind) {
    using detail::make_scalar;
    static const Type* const scalars[] = {&make_scalar<bool>(TypeKind::boolean, "bool"),
                                          &make_scalar<char>(TypeKind::character, "char"),
                                          &make_scalar<std::int8_t>(TypeKind::i8, "i8"),
                                          &make_scalar<std::int16_t>(TypeKind::i16, "i16"),
                                          &make_scalar<std::int32_t>(TypeKind::i32, "i32"),
                                          &make_scalar<std::int64_t>(TypeKind::i64, "i64"),
                                          &make_scalar<std::uint8_t>(TypeKind::u8, "u8"),
                                          &make_scalar<std::uint16_t>(TypeKind::u16, "u16"),
                                          &make_scalar<std::uint32_t>(TypeKind::u32, "u32"),
                                          &make_scalar<std::uint64_t>(TypeKind::u64, "u64"),
                                          &make_scalar<float>(TypeKind::f32, "f32"),
                                          &make_scalar<double>(TypeKind::f64, "f64"),
                                          &make_scalar<std::string>(TypeKind::string, "string"),
                                          &make_scalar<Entity>(TypeKind::entity, "entity")};
    if (kind > TypeKind::entity) {
        detail::fail_type("this kind of type is not a scalar.");
    }
    return *scalars[static_cast<std::size_t>(kind)];
}

Type Type::structure(std::string_view name, std::vector<Field> fields,
                     const StructOptions& options) {
    return detail::intern({.name = std::string(name),
                           .former_names = options.former_names,
                           .version = options.version,
                           .fields = std::move(fields),
                           .size = options.size,
                           .alignment = options.alignment});
}

Type Type::enumeration(std::string_view name, std::vector<Constant> constants, TypeKind number) {
    return detail::make_enum(TypeKind::enumeration, name, std::move(constants), number);
}

Type Type::bitmask(std::string_view name, std::vector<Constant> constants, TypeKind number) {
    return detail::make_enum(TypeKind::bitmask, name, std::move(constants), number);
}

Type Type::array(const Type& element, std::size_t length) {
    return detail::intern({.kind = TypeKind::array, .element = element, .length = length});
}

Type Type::vector(const Type& element) {
    return detail::intern({.kind = TypeKind::vector, .element = element});
}

Type Type::optional(const Type& element) {
    return detail::intern({.kind = TypeKind::optional, .element = element});
}

Type Type::map(const Type& key, const Type& element) {
    return detail::intern({.kind = TypeKind::map, .element = element, .key = key});
}

std::vector<std::string> Type::declared_names() {
    std::vector<std::string> names;
    const std::lock_guard lock(detail::catalog().mutex);
    for (const auto* one = detail::catalog().declared; one != nullptr; one = one->next) {
        names.emplace_back(one->name);
    }
    std::ranges::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
    return names;
}

// Two binaries may each have listed the same type.
std::vector<Type> Type::declared_as(std::string_view name) {
    std::vector<const detail::Enlistment*> present;
    std::vector<const detail::Enlistment*> others;
    {
        const std::lock_guard lock(detail::catalog().mutex);
        for (const auto* one = detail::catalog().declared; one != nullptr; one = one->next) {
            (one->name == name ? present : others).push_back(one);
        }
    }
    std::vector<Type> found;
    for (const detail::Enlistment* one : present.empty() ? others : present) {
        if (present.empty() && std::ranges::count(one->former_names(), name) == 0) {
            continue;
        }
        const Type& type = one->type();
        if (std::ranges::count(found, type.native(), &Type::native) == 0) {
            found.push_back(type);
        }
    }
    return found;
}

} // namespace varve
