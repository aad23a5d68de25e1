#include <algorithm>

#include <varve/detail/value_list.hpp>

#include "base/bits.hpp"
#include "base/fail.hpp"
#include "type/values.hpp"

namespace varve::detail {
namespace {

// The ranges may overlap if `to` is the lower.
void relocate_all(const TypeInfo& type, void* to, void* from, std::size_t count) noexcept {
    if (count == 0 || type.size == 0 || to == from) {
        return;
    }
    if (type.lifecycle.relocate == nullptr) {
        std::memmove(to, from, count * type.size);
        return;
    }
    for (std::size_t at = 0; at != count * type.size; at += type.size) {
        relocate(type, static_cast<std::byte*>(to) + at, static_cast<std::byte*>(from) + at);
    }
}

} // namespace

ValueList::ValueList(const ValueList& other) : ValueList(*other.type_) {
    if (other.size_ != 0 && !type_->copyable) {
        fail(Errc::invalid_component, "cannot take a snapshot: ", type_->name,
             " is an event or a Local, and cannot be copied. Make it copyable, or keep it in a "
             "transient resource or a capture.");
    }
    reserve(other.size_);
    for (; size_ != other.size_; ++size_) {
        if (type_->size != 0) {
            construct(*type_, at(size_), {other.at(size_)});
        }
    }
}

ValueList::ValueList(ValueList&& other) noexcept
    : type_(other.type_),
      values_(std::exchange(other.values_, nullptr)),
      size_(std::exchange(other.size_, 0)),
      capacity_(std::exchange(other.capacity_, 0)) {}

ValueList::~ValueList() {
    clear();
    ::operator delete(values_, std::align_val_t{alignment()});
}

void ValueList::emplace_from(const Source& source) {
    reserve(size_ + 1);
    if (type_->size != 0) {
        construct(*type_, at(size_), source);
    }
    ++size_;
}

void ValueList::reserve(std::size_t total) {
    if (total <= capacity_) {
        return;
    }
    const std::size_t capacity = std::max(total, 2 * capacity_);
    const std::align_val_t aligned{alignment()};
    void* const values =
        ::operator new(round_up(array_bytes(capacity, stride()), alignment()), aligned);
    relocate_all(*type_, values, values_, size_);
    ::operator delete(std::exchange(values_, static_cast<std::byte*>(values)), aligned);
    capacity_ = capacity;
}

void ValueList::take(ValueList& other) {
    reserve(size_ + other.size_);
    relocate_all(*type_, at(size_), other.values_, other.size_);
    size_ += std::exchange(other.size_, 0);
}

void ValueList::pop_into(void* value) noexcept {
    --size_;
    if (type_->size != 0) {
        replace(*type_, value, at(size_));
    }
}

void ValueList::drop_front(std::size_t count) noexcept {
    for (std::size_t index = 0; type_->lifecycle.destroy != nullptr && index < count; ++index) {
        destroy(*type_, at(index));
    }
    size_ -= count;
    relocate_all(*type_, values_, at(count), size_);
}

} // namespace varve::detail
