#include "values.hpp"

#include <algorithm>

namespace varve::detail::inspector {

namespace {

constexpr std::size_t max_elements = 512; // Of all the containers of one value together.
constexpr std::size_t max_string_bytes = 16384;
constexpr std::size_t hinted_components = 4;

std::string_view kind_name(const Type& type) {
    switch (type.kind()) {
    case TypeKind::enumeration:
        return "enum";
    case TypeKind::bitmask:
        return "bitmask";
    case TypeKind::structure:
        return "struct";
    case TypeKind::array:
        return "array";
    case TypeKind::vector:
        return "vector";
    case TypeKind::optional:
        return "optional";
    case TypeKind::map:
        return "map";
    default:
        return type.name();
    }
}

// Unlike a save, it quotes 64-bit integers, which JavaScript would round, and it has a bound.
class ValueWriter {
public:
    explicit ValueWriter(Json& json) : json_(json) {}

    [[nodiscard]] bool is_cut() const { return is_cut_; }

    void write(ValueView value) {
        switch (value.type().kind()) {
        case TypeKind::structure:
            json_.object([&] {
                for (const Field& field : value.type().fields()) {
                    json_.key(field.name);
                    write(value[field]);
                }
            });
            break;
        case TypeKind::array:
        case TypeKind::vector:
            write_elements(value);
            break;
        case TypeKind::optional:
            write_optional(value);
            break;
        case TypeKind::map:
            write_entries(value);
            break;
        case TypeKind::string:
            write_string(value);
            break;
        case TypeKind::entity:
            json_.id(value.as<Entity>());
            break;
        case TypeKind::i64:
        case TypeKind::u64:
        case TypeKind::enumeration:
            write_quoted(to_json(value));
            break;
        default:
            json_.raw(to_json(value));
        }
    }

private:
    bool has_room() {
        const bool fits = elements_++ < max_elements;
        is_cut_ = is_cut_ || !fits;
        return fits;
    }

    void write_quoted(const std::string& text) {
        text.starts_with('"') ? json_.raw(text) : json_.text(text);
    }

    void write_string(ValueView value) {
        const std::string_view text = *static_cast<const std::string*>(value.data());
        if (text.size() > max_string_bytes) {
            is_cut_ = true;
            json_.text(text.substr(0, max_string_bytes));
        } else {
            json_.raw(to_json(value));
        }
    }

    void write_elements(ValueView value) {
        json_.array([&] {
            for (std::size_t at = 0; at != value.size() && has_room(); ++at) {
                write(value.at(at));
            }
        });
    }

    void write_optional(ValueView value) {
        if (value.size() == 0) {
            json_.null();
        } else {
            json_.array([&] { write(value.at(0)); });
        }
    }

    void write_entries(ValueView map) {
        json_.array([&] {
            map.each_entry([&](ValueView key, ValueView value) {
                if (has_room()) {
                    json_.array([&] {
                        write(key);
                        write(value);
                    });
                }
            });
        });
    }

    Json& json_;
    std::size_t elements_ = 0;
    bool is_cut_ = false;
};

std::string hint_for(const Snapshot& snapshot, Entity entity) {
    const std::string_view prefab = snapshot.names().get(snapshot.prefabs().prefab_of(entity));
    if (!prefab.empty()) {
        return std::string(prefab);
    }
    const std::vector<ComponentValue> components = snapshot.components(entity);
    std::string hint;
    for (std::size_t at = 0; at != std::min(components.size(), hinted_components); ++at) {
        hint.append(at != 0 ? ", " : "").append(snapshot.info(components[at].id).name);
    }
    return components.size() > hinted_components ? hint + ", ..." : hint;
}

} // namespace

void write_type(Json& json, const Type& type) {
    json.object([&] {
        json.key("kind").text(kind_name(type));
        json.key("name").text(type.name());
        if (type.kind() == TypeKind::structure) {
            json.key("fields").list(type.fields(), [&](const Field& field) {
                json.object([&] {
                    json.key("name").text(field.name);
                    write_type(json.key("type"), field.type);
                });
            });
        } else if (type.kind() == TypeKind::enumeration || type.kind() == TypeKind::bitmask) {
            json.key("constants").list(type.constants(), [&](const Constant& constant) {
                json.text(constant.name);
            });
        } else if (type.kind() >= TypeKind::array) {
            write_type(json.key("element"), type.element());
        }
        if (type.kind() == TypeKind::map) {
            write_type(json.key("key"), type.key());
        }
    });
}

void write_value_members(Json& json, const Schema* schema, const void* data) {
    const std::optional<Type> type = Type::from(schema);
    if (!type || data == nullptr ||
        (type->kind() == TypeKind::structure && type->fields().empty())) {
        return;
    }
    ValueWriter writer(json.key("value"));
    writer.write({*type, data});
    if (writer.is_cut()) {
        json.key("cut").flag(true);
    }
}

void write_label_members(Json& json, const Snapshot& snapshot, Entity entity) {
    json.key("id").id(entity);
    json.key("name").text(snapshot.names().get(entity));
    json.key("hint").text(hint_for(snapshot, entity));
}

void write_label(Json& json, const Snapshot& snapshot, Entity entity) {
    if (entity) {
        json.object([&] { write_label_members(json, snapshot, entity); });
    } else {
        json.null();
    }
}

} // namespace varve::detail::inspector
