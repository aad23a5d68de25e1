#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include <varve/reflect/text.hpp>

#include "scalars.hpp"

namespace varve {
namespace detail {
namespace {

bool is_number(TypeKind kind) noexcept {
    return kind <= TypeKind::f64;
}

bool is_real(TypeKind kind) noexcept {
    return kind == TypeKind::f32 || kind == TypeKind::f64;
}

// A sign and a size hold an integer of any type.
struct Whole {
    bool negative = false;
    std::uint64_t size = 0;

    bool operator==(const Whole&) const = default;
};

Whole load_whole(const TypeNode& type, const void* value) noexcept {
    const std::uint64_t bits = load_bits(type, value);
    const bool negative = is_signed(storage_kind(type)) && bits >> 63U != 0;
    return {negative, negative ? 0 - bits : bits};
}

std::optional<Whole> whole_of(double real) noexcept {
    if (!(std::abs(real) < 0x1p64) || std::trunc(real) != real) {
        return std::nullopt;
    }
    return Whole{real < 0, static_cast<std::uint64_t>(std::abs(real))};
}

bool store_whole(const TypeNode& type, void* to, Whole whole) noexcept {
    std::uint64_t cell = 0;
    const std::uint64_t bits = whole.negative ? 0 - whole.size : whole.size;
    store_bits(type, &cell, bits);
    if (load_whole(type, &cell) != whole || (type.kind == TypeKind::boolean && bits > 1)) {
        return false;
    }
    store_bits(type, to, bits);
    return true;
}

bool store_real(const TypeNode& type, void* to, double real) noexcept {
    if (type.kind == TypeKind::f64) {
        std::memcpy(to, &real, sizeof real);
        return true;
    }
    if (std::isfinite(real) && std::abs(real) > double{std::numeric_limits<float>::max()}) {
        return false;
    }
    const auto narrow = static_cast<float>(real);
    if (double{narrow} != real && !std::isnan(real)) {
        return false;
    }
    std::memcpy(to, &narrow, sizeof narrow);
    return true;
}

// False, with nothing written, unless the value stays the same.
bool convert_number(const TypeNode& from, const void* value, const TypeNode& type, void* to) {
    if (is_real(from.kind)) {
        const double real =
            from.kind == TypeKind::f32 ? double{load_as<float>(value)} : load_as<double>(value);
        const std::optional<Whole> whole = whole_of(real);
        return is_real(type.kind) ? store_real(type, to, real)
                                  : whole && store_whole(type, to, *whole);
    }
    const Whole whole = load_whole(from, value);
    const double real = (whole.negative ? -1.0 : 1.0) * static_cast<double>(whole.size);
    return is_real(type.kind) ? whole_of(real) == whole && store_real(type, to, real)
                              : store_whole(type, to, whole);
}

std::uint64_t bits_of(const Constant& constant) noexcept {
    return static_cast<std::uint64_t>(constant.value);
}

const Constant* successor_of(const Constant& old, const Type& type) {
    if (const Constant* const same = type.find_constant(old.name)) {
        return same;
    }
    const auto found = std::ranges::find_if(type.constants(), [&old](const Constant& constant) {
        return std::ranges::count(constant.former_names, old.name) != 0;
    });
    return found != type.constants().end() ? &*found : nullptr;
}

const Field* predecessor_of(const Field& field, const Type& old) noexcept {
    const Field* found = old.find_field(field.name);
    for (std::size_t at = 0; found == nullptr && at != field.former_names.size(); ++at) {
        found = old.find_field(field.former_names[at]);
    }
    return found;
}

// After a failure, the path grows at its front as the calls return.
class Converter {
public:
    bool run(ValueView from, ValueRef to) {
        const TypeNode& type = node_of(to.type());
        if (from.type() == to.type()) {
            type.assign(to.data(), from.data());
            return true;
        }
        if (from.type().kind() == TypeKind::optional && type.kind != TypeKind::optional &&
            from.size() != 0) {
            return run(from.at(0), to);
        }
        if (type.upgrade.call == nullptr || from.type().portable() == to.type().portable()) {
            return by_kind(from, to, {});
        }
        const bool has_fields =
            type.kind == TypeKind::structure && from.type().kind() == TypeKind::structure;
        if (!by_kind(from, to, type.upgrade.fields) && has_fields) {
            return false;
        }
        type.upgrade.call(type.upgrade.callback.get(), from, to.data());
        return true;
    }

    std::string path;
    std::string cause;

private:
    bool refuse(std::string why) {
        path.clear();
        cause = std::move(why);
        return false;
    }

    bool refuse_value(ValueView from, ValueRef to) {
        return refuse(to.type().name() + " cannot hold the value " + to_json(from));
    }

    bool by_kind(ValueView from, ValueRef to, std::span<const std::string> excused) {
        const TypeNode& old = node_of(from.type());
        const TypeNode& type = node_of(to.type());
        const auto is_named = [](TypeKind kind) {
            return kind == TypeKind::enumeration || kind == TypeKind::bitmask;
        };
        if (old.kind == type.kind && is_named(type.kind)) {
            return type.kind == TypeKind::bitmask ? by_flags(from, to) : by_constant(from, to);
        }
        if ((is_number(old.kind) && (is_number(type.kind) || is_named(type.kind))) ||
            (is_named(old.kind) && is_number(type.kind))) {
            return convert_number(old, from.data(), type, to.data()) || refuse_value(from, to);
        }
        if (old.kind == TypeKind::structure && type.kind == old.kind) {
            return by_fields(from, to, excused);
        }
        if (old.kind == TypeKind::map && type.kind == old.kind) {
            return by_entries(from, to);
        }
        if (type.kind == TypeKind::optional && old.kind != type.kind) {
            bool is_done = false;
            to.fill(1, [&](ValueRef inner) { is_done = run(from, inner); });
            return is_done;
        }
        if (old.kind == TypeKind::optional && type.kind != old.kind) {
            return refuse_value(from, to);
        }
        if (is_sequence(old.kind) && is_sequence(type.kind)) {
            return by_elements(from, to);
        }
        return refuse("the type has changed from " + old.name + " to " + type.name);
    }

    bool refuse_constant(const Constant& lost, ValueRef to) {
        return refuse(to.type().name() + " no longer has the constant " + lost.name);
    }

    // A value that had no name keeps its number.
    bool by_constant(ValueView from, ValueRef to) {
        const TypeNode& old = node_of(from.type());
        const TypeNode& type = node_of(to.type());
        const Constant* lost = nullptr;
        for (const Constant& constant : old.constants) {
            if (bits_of(constant) != load_bits(old, from.data())) {
                continue;
            }
            if (const Constant* const successor = successor_of(constant, to.type())) {
                store_bits(type, to.data(), bits_of(*successor));
                return true;
            }
            lost = &constant;
        }
        if (lost != nullptr) {
            return refuse_constant(*lost, to);
        }
        return convert_number(old, from.data(), type, to.data()) || refuse_value(from, to);
    }

    // So does a bit. Single flags come before combinations, so that a value which had every flag
    // does not gain those that an `all` has gained.
    bool by_flags(ValueView from, ValueRef to) {
        const TypeNode& old = node_of(from.type());
        const TypeNode& type = node_of(to.type());
        const std::uint64_t bits = load_bits(old, from.data());
        std::vector<const Constant*> present;
        for (const Constant& constant : old.constants) {
            if ((bits_of(constant) & ~bits) == 0) {
                present.push_back(&constant);
            }
        }
        std::ranges::sort(present, {}, [](const Constant* constant) {
            return std::pair(std::popcount(bits_of(*constant)), constant);
        });
        std::uint64_t unplaced = bits;
        std::uint64_t result = 0;
        for (const Constant* constant : present) {
            const Constant* const successor = successor_of(*constant, to.type());
            if (successor != nullptr && (bits_of(*constant) & unplaced) != 0) {
                unplaced &= ~bits_of(*constant);
                result |= bits_of(*successor);
            }
        }
        for (const Constant* constant : present) {
            if ((bits_of(*constant) & unplaced) != 0) {
                return refuse_constant(*constant, to);
            }
        }
        std::uint64_t rest = 0;
        store_bits(old, &rest, unplaced);
        if (!convert_number(old, &rest, type, to.data())) {
            return refuse_value(from, to);
        }
        store_bits(type, to.data(), load_bits(type, to.data()) | result);
        return true;
    }

    bool by_fields(ValueView from, ValueRef to, std::span<const std::string> excused) {
        for (const Field& field : to.type().fields()) {
            const Field* const old = predecessor_of(field, from.type());
            if (old == nullptr) {
                continue;
            }
            if (std::ranges::count(excused, field.name) != 0) {
                ValueArray attempt(field.type);
                run(to[field], attempt[0]);
                if (run(from[*old], attempt[0])) {
                    run(attempt[0], to[field]);
                }
            } else if (!run(from[*old], to[field])) {
                path.insert(0, "." + field.name);
                return false;
            }
        }
        return true;
    }

    bool by_elements(ValueView from, ValueRef to) {
        const std::size_t size = from.size();
        if (to.type().kind() == TypeKind::array && size > to.size()) {
            return refuse(to.type().name() + " cannot hold " + std::to_string(size) + " elements");
        }
        std::size_t done = 0;
        bool is_fine = true;
        to.fill(size, [&](ValueRef element) {
            is_fine = is_fine && run(from.at(done), element);
            done += is_fine ? 1 : 0;
        });
        if (!is_fine) {
            path.insert(0, "[" + std::to_string(done) + "]");
        }
        return is_fine;
    }

    bool by_entries(ValueView from, ValueRef to) {
        bool is_fine = true;
        to.reset();
        from.each_entry([&](ValueView key, ValueView value) {
            if (!is_fine) {
                return;
            }
            ValueArray own(to.type().key());
            const std::size_t before = to.size();
            is_fine = run(key, own[0]) && run(value, to.entry(own[0])) &&
                      (to.size() != before || refuse("two keys have become one"));
            if (!is_fine) {
                path.insert(0, "[" + to_json(key) + "]");
            }
        });
        return is_fine;
    }
};

} // namespace
} // namespace detail

Result<void> convert(ValueView from, ValueRef to) {
    detail::Converter converter;
    if (converter.run(from, to)) {
        return {};
    }
    return Failure{Errc::incompatible,
                   to.type().name() + converter.path + ": " + converter.cause + "."};
}

} // namespace varve
