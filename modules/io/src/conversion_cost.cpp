// It pairs parts as `convert` does. The recursion is bounded by `limits::type_depth`.
#include "conversion_cost.hpp"

namespace varve::detail::io {
namespace {

// The world gets a copy of each container.
constexpr std::uint64_t copies = 2;

bool has_elements(TypeKind kind) noexcept {
    return kind == TypeKind::array || kind == TypeKind::vector || kind == TypeKind::optional;
}

void charge_fields(Budget& budget, ValueView from, const Type& to) {
    for (const Field& field : to.fields()) {
        const Field* old = from.type().find_field(field.name);
        for (std::size_t at = 0; old == nullptr && at != field.former_names.size(); ++at) {
            old = from.type().find_field(field.former_names[at]);
        }
        if (old != nullptr) {
            charge_conversion(budget, from[*old], field.type);
        }
    }
}

} // namespace

void charge_conversion(Budget& budget, ValueView from, const Type& to) {
    const TypeKind old = from.type().kind();
    const TypeKind kind = to.kind();
    if (to.is_plain() || from.type() == to.portable()) {
        return;
    }
    if (old == TypeKind::optional && kind != old) {
        if (from.size() != 0) {
            charge_conversion(budget, from.at(0), to);
        }
    } else if (kind == TypeKind::optional && old != kind) {
        budget.charge(copies, to.element().size());
        charge_conversion(budget, from, to.element());
    } else if (old == TypeKind::structure && kind == old) {
        charge_fields(budget, from, to);
    } else if (old == TypeKind::map && kind == old) {
        budget.charge(copies * from.size(), to.key().size() + to.element().size());
        from.each_entry([&](ValueView key, ValueView value) {
            charge_conversion(budget, key, to.key());
            charge_conversion(budget, value, to.element());
        });
    } else if (has_elements(old) && has_elements(kind)) {
        budget.charge(kind != TypeKind::array ? copies * from.size() : 0, to.element().size());
        for (std::size_t at = 0; !to.element().is_plain() && at != from.size(); ++at) {
            charge_conversion(budget, from.at(at), to.element());
        }
    }
}

} // namespace varve::detail::io
