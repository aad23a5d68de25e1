#include "numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "exchange.hpp"

namespace varve::detail::inspector {

namespace {

constexpr std::size_t max_numbers = 128;
constexpr std::size_t max_indexes = 16;

template <class T>
double load_number(const std::byte* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return static_cast<double>(value);
}

double load_number(TypeKind kind, const std::byte* from) {
    switch (kind) {
    case TypeKind::i8:
        return load_number<std::int8_t>(from);
    case TypeKind::i16:
        return load_number<std::int16_t>(from);
    case TypeKind::i32:
        return load_number<std::int32_t>(from);
    case TypeKind::i64:
        return load_number<std::int64_t>(from);
    case TypeKind::u16:
        return load_number<std::uint16_t>(from);
    case TypeKind::u32:
        return load_number<std::uint32_t>(from);
    case TypeKind::u64:
        return load_number<std::uint64_t>(from);
    case TypeKind::f32:
        return load_number<float>(from);
    case TypeKind::f64:
        return load_number<double>(from);
    default:
        return load_number<std::uint8_t>(from);
    }
}

void collect_numbers(const Type& type, NumberField place, std::vector<NumberField>& found) {
    if (found.size() == max_numbers) {
        return;
    }
    const TypeKind kind = type.kind();
    if (kind == TypeKind::boolean || (kind >= TypeKind::i8 && kind <= TypeKind::f64)) {
        place.kind = kind;
        found.push_back(std::move(place));
        return;
    }
    if (kind == TypeKind::enumeration) {
        collect_numbers(type.element(), std::move(place), found);
        return;
    }
    for (const Field& field : type.fields()) {
        collect_numbers(
            field.type,
            {place.name + '.' + field.name, place.component, place.offset + field.offset}, found);
    }
    for (std::size_t at = 0; at != std::min(type.length(), max_indexes); ++at) {
        collect_numbers(type.element(),
                        {place.name + '[' + std::to_string(at) + ']', place.component,
                         place.offset + at * type.element().size()},
                        found);
    }
}

} // namespace

std::optional<double> NumberField::read(const Snapshot& snapshot, Entity entity) const {
    std::optional<double> number;
    if (computed != nullptr) {
        number = snapshot.alive(entity) ? computed->read(snapshot, entity) : std::nullopt;
    } else if (const void* const value = snapshot.try_get(entity, component)) {
        number = load_number(kind, static_cast<const std::byte*>(value) + offset);
    }
    return number && std::isfinite(*number) ? number : std::nullopt;
}

std::vector<NumberField> numbers_of(const Snapshot& snapshot, ComponentId component) {
    std::vector<NumberField> found;
    const ComponentInfo info = snapshot.info(component);
    if (const std::optional<Type> type = Type::from(info.schema); type && !info.transient) {
        collect_numbers(*type, {std::string(info.name), component}, found);
    }
    return found;
}

NumberField find_number(const Snapshot& snapshot, const InspectorOptions& options,
                        const std::string& name) {
    for (const ComputedField& field : options.computed_fields) {
        if (field.name == name) {
            return {.name = name, .computed = &field};
        }
    }
    for (const ComponentId id : snapshot.component_ids()) {
        if (name.starts_with(snapshot.info(id).name)) {
            for (const NumberField& field : numbers_of(snapshot, id)) {
                if (field.name == name) {
                    return field;
                }
            }
        }
    }
    refuse_missing("there is no numeric field '" + name + "'.");
}

} // namespace varve::detail::inspector
