// What the core asks of a type: a hash of its fields, and its entities.
#include "scalars.hpp"

namespace varve::detail {
namespace {

std::uint64_t stir(std::uint64_t hash, std::uint64_t word) noexcept {
    hash = (hash ^ word) * 0xbf58476d1ce4e5b9U;
    hash = (hash ^ (hash >> 31U)) * 0x94d049bb133111ebU;
    return (hash ^ (hash >> 30U)) + 1;
}

std::uint64_t stir_bytes(std::uint64_t hash, const void* bytes, std::size_t size) noexcept {
    std::size_t at = 0;
    for (; at + 8 <= size; at += 8) {
        hash = stir(hash, load_as<std::uint64_t>(past(bytes, at)));
    }
    std::uint64_t rest = 0;
    for (; at != size; ++at) {
        rest = rest << 8U | load_as<std::uint8_t>(past(bytes, at));
    }
    return stir(hash, rest);
}

// It depends on the fields alone, and not on where they lie. A map's entries may be in any order.
std::uint64_t stir_value(std::uint64_t hash, const TypeNode& type, const void* value) {
    if (type.kind == TypeKind::string) {
        const auto& text = *static_cast<const std::string*>(value);
        return stir_bytes(stir(hash, text.size()), text.data(), text.size());
    }
    if (type.kind < TypeKind::structure) {
        return stir(hash, load_bits(type, value));
    }
    for (const Field& field : type.fields) {
        hash = stir_value(hash, node_of(field.type), past(value, field.offset));
    }
    if (type.kind == TypeKind::map) {
        std::pair<const TypeNode&, std::uint64_t> sum(type, 0);
        type.container->visit(value, &sum, [](void* closure, const void* key, const void* entry) {
            auto& [map, total] = *static_cast<decltype(sum)*>(closure);
            total +=
                stir_value(stir_value(1, node_of(*map.key), key), node_of(*map.element), entry);
        });
        return stir(hash, sum.second);
    }
    if (is_sequence(type.kind)) {
        const TypeNode& element = node_of(*type.element);
        const std::size_t size =
            type.container != nullptr ? type.container->size(value) : type.length;
        hash = stir(hash, size);
        for (std::size_t at = 0; at != size; ++at) {
            hash = stir_value(hash, element,
                              type.container != nullptr ? type.container->at(value, at)
                                                        : past(value, at * element.size));
        }
    }
    return hash;
}

// Of two keys that become one, the lower keeps its value.
void map_entries(const TypeNode& node, void* value, void* closure, Schema::EntityMapper map) {
    const Type type = TypeAccess::share(node);
    if (!node_of(type.key()).entities) {
        ValueView(type, value).each_entry([&](ValueView, ValueView entry) {
            node_of(entry.type()).map_entities(const_cast<void*>(entry.data()), closure, map);
        });
        return;
    }
    ValueArray remade(type);
    ValueView(type, value).each_entry([&](ValueView key, ValueView entry) {
        ValueArray own(key.type());
        node_of(key.type()).assign(own.data(), key.data());
        node_of(key.type()).map_entities(own.data(), closure, map);
        const std::size_t before = remade[0].size();
        if (const ValueRef made = remade[0].entry(own[0]); remade[0].size() != before) {
            node_of(entry.type()).assign(made.data(), entry.data());
            node_of(entry.type()).map_entities(made.data(), closure, map);
        }
    });
    node.assign(value, remade.data());
}

} // namespace

std::uint64_t TypeNode::hash(const void* value) const {
    return stir_value(1, *this, value);
}

void TypeNode::map_entities(void* value, void* closure, EntityMapper map) const {
    if (!entities) {
        return;
    }
    if (kind == TypeKind::entity) {
        store_bits(*this, value, map(closure, load_as<Entity>(value)).bits());
    } else if (kind == TypeKind::map) {
        map_entries(*this, value, closure, map);
    } else if (kind == TypeKind::structure) {
        for (const Field& field : fields) {
            node_of(field.type).map_entities(past(value, field.offset), closure, map);
        }
    } else {
        const Type type = TypeAccess::share(*this);
        const ValueRef list(type, value);
        for (std::size_t at = 0; at != list.size(); ++at) {
            node_of(*element).map_entities(list.at(at).data(), closure, map);
        }
    }
}

} // namespace varve::detail
