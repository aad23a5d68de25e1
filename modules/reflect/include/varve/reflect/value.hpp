#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include <varve/reflect/type.hpp>
#include <varve/result.hpp>

namespace varve {

/// A value to read, with its type. A view: pass it by value. Both must outlive it.
///
/// Asking for a part that it does not have throws `Errc::invalid_type`.
class ValueView {
public:
    ValueView(const Type& type, const void* data) noexcept : type_(&type), data_(data) {}
    ValueView(Type&&, const void*) = delete;

    template <class T>
    [[nodiscard]] static ValueView of(const T& value) {
        return {Type::of<T>(), &value};
    }

    [[nodiscard]] const Type& type() const noexcept { return *type_; }
    [[nodiscard]] const void* data() const noexcept { return data_; }

    /// Whether it is a struct with this field.
    [[nodiscard]] bool has(std::string_view field) const noexcept {
        return type_->find_field(field) != nullptr;
    }

    [[nodiscard]] ValueView operator[](std::string_view field) const;

    /// For one of its type's own fields.
    [[nodiscard]] ValueView operator[](const Field& field) const noexcept {
        return {field.type, static_cast<const std::byte*>(data_) + field.offset};
    }

    /// The number of elements of an array, a vector, an optional or a map.
    [[nodiscard]] std::size_t size() const;

    /// An element of an array, a vector or an optional.
    [[nodiscard]] ValueView at(std::size_t index) const;

    /// Calls `callback(ValueView key, ValueView value)` for a map's entries, as `compare` orders
    /// their keys.
    template <class F>
    void each_entry(F callback) const {
        visit_entries(&callback, [](void* closure, ValueView key, ValueView value) {
            (*static_cast<F*>(closure))(key, value);
        });
    }

    /// A copy, made as `convert` makes it. Throws if that fails.
    template <class T>
    [[nodiscard]] T as() const;

private:
    void visit_entries(void* closure, void (*call)(void*, ValueView, ValueView)) const;

    const Type* type_;
    const void* data_;
};

/// A value to write, with its type.
class ValueRef : public ValueView {
public:
    ValueRef(const Type& type, void* data) noexcept : ValueView(type, data) {}
    ValueRef(Type&&, void*) = delete;

    template <class T>
    [[nodiscard]] static ValueRef of(T& value) {
        return {Type::of<T>(), &value};
    }

    [[nodiscard]] void* data() const noexcept { return const_cast<void*>(ValueView::data()); }

    [[nodiscard]] ValueRef operator[](std::string_view field) const {
        return ValueRef(ValueView::operator[](field));
    }

    [[nodiscard]] ValueRef operator[](const Field& field) const noexcept {
        return ValueRef(ValueView::operator[](field));
    }

    /// Throws for a `std::vector<bool>`, whose elements only `fill` can write.
    [[nodiscard]] ValueRef at(std::size_t index) const;

    /// Replaces the contents of a vector or an optional with default values, or empties a map.
    void reset(std::size_t size = 0) const;

    /// As `reset`, and then calls `callback(ValueRef)` for each element in turn. An array keeps its
    /// values, and `size` must not be above its length.
    template <class F>
    void fill(std::size_t size, F callback) const {
        fill_with(size, &callback,
                  [](void* closure, ValueRef element) { (*static_cast<F*>(closure))(element); });
    }

    /// A map's value for this key, which is a default one if it is new.
    ValueRef entry(ValueView key) const;

    /// Converts the value into this one. Throws if that fails. A literal counts as a string.
    template <class T>
    void set(const T& value) const;

private:
    explicit ValueRef(ValueView view) noexcept : ValueView(view) {}

    void fill_with(std::size_t size, void* closure, void (*call)(void*, ValueRef)) const;
};

/// Owns an array of values of one type, side by side as a column has them.
class ValueArray {
public:
    /// Default values: those of a C++ type's constructor, and otherwise zeros.
    explicit ValueArray(const Type& type, std::size_t size = 1);
    ValueArray(const ValueArray& other);
    ValueArray(ValueArray&& other) noexcept;
    ValueArray& operator=(ValueArray other) noexcept;
    ~ValueArray();

    [[nodiscard]] const Type& type() const noexcept { return type_; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] void* data() noexcept { return data_; }
    [[nodiscard]] const void* data() const noexcept { return data_; }

    /// A view lasts until this object is moved or destroyed. The index is not checked.
    [[nodiscard]] ValueRef operator[](std::size_t index) noexcept {
        return {type_, data_ + index * type_.size()};
    }

    [[nodiscard]] ValueView operator[](std::size_t index) const noexcept {
        return {type_, data_ + index * type_.size()};
    }

private:
    ValueArray(const Type& type, std::size_t capacity, std::nullptr_t);

    Type type_;
    std::byte* data_ = nullptr;
    std::size_t size_ = 0;
};

/// Writes one value into another of a type that may have changed since.
///
/// Fields and constants match by their present or former names. A field that `from` lacks keeps
/// its value, and one that `to` lacks is dropped. A number may change its type if it keeps its
/// value, and a value may become an optional, a vector an array and the reverse. A type's upgrade
/// hook then runs, unless the two are described alike.
///
/// All else fails with `Errc::incompatible` and the path of the value. `to` is then partly written.
Result<void> convert(ValueView from, ValueRef to);

/// Orders two values whose types are described alike, field by field. Floating-point numbers are
/// equal only if their bits are.
[[nodiscard]] std::strong_ordering compare(ValueView left, ValueView right);

template <class T>
T ValueView::as() const {
    T value{};
    convert(*this, ValueRef::of(value)).value();
    return value;
}

template <class T>
void ValueRef::set(const T& value) const {
    if constexpr (std::is_same_v<T, std::string> ||
                  !std::is_convertible_v<const T&, std::string_view>) {
        convert(ValueView::of(value), *this).value();
    } else if constexpr (std::is_array_v<T>) {
        type().kind() == TypeKind::array ? convert(ValueView::of(value), *this).value()
                                         : set(std::string_view(value));
    } else {
        set(std::string(value));
    }
}

} // namespace varve
