#include "base/tethers.hpp"

namespace varve::detail {

Tether::Tether(Tethered& object) noexcept {
    object.owner_.attach(*this, object);
}

Tether::Tether(const Tether& other) noexcept {
    if (other.object_ != nullptr) {
        other.object_->owner_.attach(*this, *other.object_);
    }
}

// NOLINTNEXTLINE(performance-move-constructor-init)
Tether::Tether(Tether&& other) noexcept : Tether(other) {
    other.reset();
}

Tether& Tether::operator=(Tether other) noexcept {
    reset();
    if (other.object_ != nullptr) {
        other.object_->owner_.attach(*this, *other.object_);
    }
    other.reset();
    return *this;
}

Tether::~Tether() {
    reset();
}

void Tether::reset() noexcept {
    if (object_ != nullptr) {
        object_->owner_.detach(*this);
    }
}

// Disposing of one object can drop tethers to others, so this starts from the front each time.
void Tethers::cut_all() noexcept {
    while (first_ != nullptr) {
        detach(*first_);
    }
}

void Tethers::attach(Tether& tether, Tethered& object) noexcept {
    const std::lock_guard lock(mutex_);
    object.retain();
    tether.object_ = &object;
    tether.previous_ = nullptr;
    tether.next_ = first_;
    if (first_ != nullptr) {
        first_->previous_ = &tether;
    }
    first_ = &tether;
}

void Tethers::detach(Tether& tether) noexcept {
    std::unique_lock lock(mutex_);
    (tether.previous_ != nullptr ? tether.previous_->next_ : first_) = tether.next_;
    if (tether.next_ != nullptr) {
        tether.next_->previous_ = tether.previous_;
    }
    Tethered* const object = tether.object_;
    tether.object_ = nullptr;
    if (object->release()) {
        lock.unlock();
        object->dispose();
    }
}

} // namespace varve::detail
