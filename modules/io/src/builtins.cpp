#include "builtins.hpp"

#include <algorithm>
#include <span>

namespace varve::detail::io {
namespace {

template <class T>
Builtin builtin_tag(std::string_view name) {
    return {name, ValueType::of<T>(), Type::structure(name, {})};
}

template <class T>
Builtin builtin_scalar(std::string_view name) {
    return {name, ValueType::of<T>(), Type::of<T>()};
}

// The last four are there for those of them that are not the fixed-width type of their size. The
// list is never destroyed, as a static object may save in its destructor.
std::span<const Builtin> builtins() {
    static const auto* const all =
        new std::vector<Builtin>{builtin_tag<Disabled>("varve.Disabled"),
                                 builtin_tag<Prefab>("varve.Prefab"),
                                 builtin_tag<IsA>("varve.IsA"),
                                 builtin_tag<HasSlot>("varve.HasSlot"),
                                 builtin_scalar<bool>("varve.bool"),
                                 builtin_scalar<char>("varve.char"),
                                 builtin_scalar<std::int8_t>("varve.i8"),
                                 builtin_scalar<std::int16_t>("varve.i16"),
                                 builtin_scalar<std::int32_t>("varve.i32"),
                                 builtin_scalar<std::int64_t>("varve.i64"),
                                 builtin_scalar<std::uint8_t>("varve.u8"),
                                 builtin_scalar<std::uint16_t>("varve.u16"),
                                 builtin_scalar<std::uint32_t>("varve.u32"),
                                 builtin_scalar<std::uint64_t>("varve.u64"),
                                 builtin_scalar<float>("varve.f32"),
                                 builtin_scalar<double>("varve.f64"),
                                 builtin_scalar<std::string>("varve.string"),
                                 builtin_scalar<Entity>("varve.entity"),
                                 builtin_scalar<long>("varve.long"),
                                 builtin_scalar<unsigned long>("varve.unsigned_long"),
                                 builtin_scalar<long long>("varve.long_long"),
                                 builtin_scalar<unsigned long long>("varve.unsigned_long_long")};
    return *all;
}

template <class Key>
const Builtin* find_builtin_by(const Key& key, Key Builtin::* member) {
    const auto found = std::ranges::find(builtins(), key, member);
    return found != builtins().end() ? &*found : nullptr;
}

} // namespace

const Builtin* find_builtin(std::string_view name) {
    return find_builtin_by(name, &Builtin::name);
}

const Builtin* find_builtin(ValueType native) {
    return find_builtin_by(native, &Builtin::native);
}

} // namespace varve::detail::io
