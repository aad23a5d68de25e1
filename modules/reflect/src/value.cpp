#include <algorithm>
#include <cstring>

#include "scalars.hpp"

namespace varve {
namespace {

using detail::fail_type;
using detail::node_of;
using detail::TypeNode;

const detail::Container& container_of(const Type& type, bool is_right, const char* wanted) {
    if (!is_right) {
        fail_type(type.name() + " is not " + wanted + ".");
    }
    return *node_of(type).container;
}

std::vector<std::pair<ValueView, ValueView>> entries_of(ValueView map) {
    std::vector<std::pair<ValueView, ValueView>> entries;
    map.each_entry([&](ValueView key, ValueView value) { entries.emplace_back(key, value); });
    return entries;
}

std::strong_ordering compare_scalars(ValueView left, ValueView right) {
    const TypeNode& type = node_of(left.type());
    if (type.kind == TypeKind::string) {
        return *static_cast<const std::string*>(left.data()) <=>
               *static_cast<const std::string*>(right.data());
    }
    const std::uint64_t sign = detail::is_signed(storage_kind(type)) ? std::uint64_t{1} << 63U : 0;
    return (load_bits(type, left.data()) ^ sign) <=> (load_bits(type, right.data()) ^ sign);
}

} // namespace

ValueView ValueView::operator[](std::string_view field) const {
    const Field* const found = type_->find_field(field);
    if (found == nullptr) {
        fail_type(type_->name() + " has no field " + std::string(field) + ". Check with has.");
    }
    return (*this)[*found];
}

std::size_t ValueView::size() const {
    const TypeKind kind = type_->kind();
    return kind == TypeKind::array
               ? type_->length()
               : container_of(*type_, kind > TypeKind::array, "a container").size(data_);
}

ValueView ValueView::at(std::size_t index) const {
    if (type_->kind() == TypeKind::map || index >= size()) {
        fail_type("this " + type_->name() + " has no element " + std::to_string(index) + ".");
    }
    const TypeNode& type = node_of(*type_);
    return {*type.element, type.container != nullptr
                               ? type.container->at(data_, index)
                               : detail::past(data_, index * type.element->size())};
}

void ValueView::visit_entries(void* closure, void (*call)(void*, ValueView, ValueView)) const {
    using Entries = std::vector<std::pair<const void*, const void*>>;
    Entries entries;
    container_of(*type_, type_->kind() == TypeKind::map, "a map")
        .visit(data_, &entries, [](void* list, const void* key, const void* value) {
            static_cast<Entries*>(list)->emplace_back(key, value);
        });
    const Type& key = type_->key();
    std::ranges::sort(entries, [&key](const auto& left, const auto& right) {
        return compare({key, left.first}, {key, right.first}) < 0;
    });
    for (const auto& entry : entries) {
        call(closure, {key, entry.first}, {type_->element(), entry.second});
    }
}

ValueRef ValueRef::at(std::size_t index) const {
    const ValueView element = ValueView::at(index);
    if (const auto* container = node_of(type()).container;
        container != nullptr && !container->has_addresses()) {
        fail_type("an element of a std::vector<bool> cannot be written alone. Use fill.");
    }
    return ValueRef(element);
}

void ValueRef::reset(std::size_t size) const {
    const TypeKind kind = type().kind();
    const auto& container = container_of(type(), kind > TypeKind::array, "a resizable container");
    if (kind != TypeKind::vector && size > (kind == TypeKind::optional ? 1U : 0U)) {
        fail_type(type().name() + " cannot be given " + std::to_string(size) + " default values.");
    }
    container.reset(type(), data(), size);
}

void ValueRef::fill_with(std::size_t size, void* closure, void (*call)(void*, ValueRef)) const {
    if (type().kind() == TypeKind::array) {
        for (std::size_t index = 0; index != size; ++index) {
            call(closure, at(index));
        }
        return;
    }
    reset(size);
    node_of(type()).container->fill(type(), data(), closure, call);
}

ValueRef ValueRef::entry(ValueView key) const {
    const auto& container = container_of(type(), type().kind() == TypeKind::map, "a map");
    if (key.type() == type().key()) {
        return {type().element(), container.entry(type(), data(), key.data())};
    }
    ValueArray own(type().key());
    convert(key, own[0]).value();
    return entry(own[0]);
}

// Once this has returned, the destructor cleans up after a constructor that throws.
ValueArray::ValueArray(const Type& type, std::size_t capacity, std::nullptr_t) : type_(type) {
    if (capacity > std::size_t{PTRDIFF_MAX} / type.size()) {
        fail_type("too many values of " + type.name() + " were asked for.", Errc::limit_reached);
    }
    data_ = static_cast<std::byte*>(
        ::operator new(capacity * type.size(), std::align_val_t{type.alignment()}));
}

ValueArray::ValueArray(const Type& type, std::size_t size) : ValueArray(type, size, nullptr) {
    const TypeNode& node = node_of(type);
    if (node.lifecycle.construct == nullptr) {
        std::memset(data_, 0, size * node.size);
        size_ = size;
    }
    for (; size_ != size; ++size_) {
        node.construct(data_ + size_ * node.size);
    }
}

ValueArray::ValueArray(const ValueArray& other) : ValueArray(other.type_, other.size_, nullptr) {
    const TypeNode& node = node_of(type_);
    if (node.is_plain() && other.size_ != 0) {
        std::memcpy(data_, other.data_, other.size_ * node.size);
        size_ = other.size_;
    }
    for (; size_ != other.size_; ++size_) {
        node.copy(data_ + size_ * node.size, other.data_ + size_ * node.size);
    }
}

ValueArray::ValueArray(ValueArray&& other) noexcept
    : type_(other.type_), // NOLINT(performance-move-constructor-init): a Type is never empty.
      data_(std::exchange(other.data_, nullptr)),
      size_(std::exchange(other.size_, 0)) {}

ValueArray& ValueArray::operator=(ValueArray other) noexcept {
    std::swap(type_, other.type_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
}

ValueArray::~ValueArray() {
    const TypeNode& node = node_of(type_);
    for (std::size_t index = 0; !node.is_plain() && index != size_; ++index) {
        node.destroy(data_ + index * node.size);
    }
    ::operator delete(data_, std::align_val_t{node.alignment});
}

std::strong_ordering compare(ValueView left, ValueView right) {
    const Type& type = left.type();
    if (type.portable() != right.type().portable()) {
        fail_type("cannot compare " + type.name() + " with " + right.type().name() +
                  ", which is described differently. Convert it first.");
    }
    std::strong_ordering order = std::strong_ordering::equal;
    if (type.kind() < TypeKind::structure) {
        return compare_scalars(left, right);
    }
    if (type.kind() == TypeKind::structure) {
        for (std::size_t at = 0; order == 0 && at != type.fields().size(); ++at) {
            order = compare(left[type.fields()[at]], right[right.type().fields()[at]]);
        }
        return order;
    }
    const std::size_t common = std::min(left.size(), right.size());
    if (type.kind() == TypeKind::map) {
        const auto ours = entries_of(left);
        const auto theirs = entries_of(right);
        for (std::size_t at = 0; order == 0 && at != common; ++at) {
            order = compare(ours[at].first, theirs[at].first);
            order = order != 0 ? order : compare(ours[at].second, theirs[at].second);
        }
    } else {
        for (std::size_t at = 0; order == 0 && at != common; ++at) {
            order = compare(left.at(at), right.at(at));
        }
    }
    return order != 0 ? order : left.size() <=> right.size();
}

} // namespace varve
