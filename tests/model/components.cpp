#include "model/components.hpp"

#include <new>
#include <vector>

namespace varve::model {
namespace {

using Raw = Block<3>;

// Calls `use(Type<T>)` with a type that has the layout of any kind.
template <class Use>
auto with_layout(Kind kind, Use use) {
    switch (kind) {
    case raw:
        return use(Type<Raw>{});
    case owning:
        return use(Type<Text>{});
    case pointer:
        return use(Type<Pointer>{});
    case label:
    case is_a:
    case has_slot:
        return use(Type<Flag>{});
    default:
        return with_type(kind, use);
    }
}

constexpr Lifecycle text_lifecycle{
    .construct = [](void* to, void*) { ::new (to) Text(); },
    .copy = [](void* to, const void* from,
               void*) { ::new (to) Text(*static_cast<const Text*>(from)); },
    .relocate =
        [](void* to, void* from, void*) {
            ::new (to) Text(std::move(*static_cast<Text*>(from)));
            std::destroy_at(static_cast<Text*>(from));
        },
    .destroy = [](void* value, void*) { std::destroy_at(static_cast<Text*>(value)); },
    .hash = [](const void* value, void*) { return varve_hash(*static_cast<const Text*>(value)); },
};

} // namespace

std::string to_string(Kind kind) {
    constexpr std::array names{"Plain",  "Text",    "Unique",   "Aligned", "Large",
                               "Flag",   "Mark",    "Disabled", "Prefab",  "raw",
                               "owning", "pointer", "label",    "IsA",     "HasSlot"};
    return names[kind];
}

const std::string& registered_name(Kind kind) {
    static const std::vector<std::string> names = [] {
        World world;
        std::vector<std::string> all;
        for (std::uint8_t each = 0; each <= has_slot; ++each) {
            all.emplace_back(world.info(register_kind(world, Kind{each})).name);
        }
        return all;
    }();
    return names[kind];
}

ComponentId register_kind(World& world, Kind kind, const ComponentOptions& options) {
    if (kind >= is_a) {
        return kind == is_a ? world.component<IsA>() : world.component<HasSlot>();
    }
    if (is_typed(kind)) {
        return with_type(kind, [&]<class T>(Type<T>) { return world.component<T>(options); });
    }
    const std::string name = to_string(kind);
    ComponentInfo info{.name = name,
                       .size = stride_of(kind),
                       .alignment = with_layout(kind, []<class T>(Type<T>) { return alignof(T); }),
                       .storage = options.storage,
                       .lifecycle = kind == owning ? text_lifecycle : Lifecycle{},
                       .transient = options.transient,
                       .on_instantiate = options.on_instantiate};
    if (kind == pointer) {
        info.entity_fields.emplace_back(&Pointer::target);
    }
    return world.component(info);
}

std::size_t stride_of(Kind kind) {
    return is_tag(kind) ? 0 : with_layout(kind, []<class T>(Type<T>) { return sizeof(T); });
}

int read_number(Kind kind, const void* value) {
    return with_layout(kind, [&]<class T>(Type<T>) {
        if constexpr (std::is_empty_v<T>) {
            return 0;
        } else {
            return static_cast<const T*>(value)->number();
        }
    });
}

void write_number(Kind kind, void* value, int number) {
    with_layout(kind, [&]<class T>(Type<T>) {
        if constexpr (!std::is_empty_v<T>) {
            *static_cast<T*>(value) = make<T>(number);
        }
    });
}

std::shared_ptr<void> make_values(Kind kind, int first, std::size_t count) {
    return with_layout(kind, [&]<class T>(Type<T>) {
        const auto values = std::make_shared<std::vector<T>>();
        values->reserve(count);
        for (std::size_t i = 0; i < count; ++i) {
            values->push_back(make<T>(first + static_cast<int>(i)));
        }
        return std::shared_ptr<void>(values, values->data());
    });
}

} // namespace varve::model
