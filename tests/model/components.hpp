// The components under test. Each value stands for one number, which is all that the model keeps.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include <varve/world.hpp>

namespace varve::model {

/// What `number` gives for a value that was torn, misaligned, moved from or moved as bytes.
inline constexpr int broken = -1;

struct Plain {
    int value = 0;

    [[nodiscard]] int number() const { return value; }
};

/// Counts its objects, and knows whether a constructor put it where it is.
class Tracer {
public:
    static inline std::ptrdiff_t live = 0;

    Tracer() noexcept { ++live; }
    Tracer(const Tracer& /*other*/) noexcept : Tracer() {}
    Tracer& operator=(const Tracer& /*other*/) noexcept { return *this; } // NOLINT(*-self-assign*)
    ~Tracer() { --live; }

    [[nodiscard]] bool in_place() const { return self_ == this; }

private:
    const Tracer* self_ = this;
};

class Text {
public:
    Text() : Text(0) {}
    explicit Text(int value) : text_(std::to_string(value)) { text_ += " is kept on the heap"; }

    [[nodiscard]] int number() const {
        return tracer_.in_place() && !text_.empty() ? std::stoi(text_) : broken;
    }

private:
    std::string text_;
    Tracer tracer_;
};

class Unique {
public:
    Unique() : Unique(0) {}
    explicit Unique(int value) : value_(std::make_unique<int>(value)) {}

    [[nodiscard]] int number() const { return tracer_.in_place() && value_ ? *value_ : broken; }

private:
    std::unique_ptr<int> value_;
    Tracer tracer_;
};

struct alignas(128) Aligned {
    int value = 0;

    [[nodiscard]] int number() const {
        // The volatile keeps the compiler from assuming the answer.
        const volatile auto address = reinterpret_cast<std::uintptr_t>(this);
        return address % alignof(Aligned) == 0 ? value : broken;
    }
};

template <std::size_t Size>
class Block {
public:
    Block() = default;
    explicit Block(int value) { cells_.front() = cells_.back() = value; }

    [[nodiscard]] int number() const {
        return cells_.front() == cells_.back() ? cells_.front() : broken;
    }

private:
    std::array<int, Size> cells_{};
};

using Large = Block<10'000>;

inline std::uint64_t varve_hash(const Text& value) {
    return static_cast<std::uint64_t>(value.number());
}

inline std::uint64_t varve_hash(const Unique& value) {
    return static_cast<std::uint64_t>(value.number());
}

struct Flag {};
struct Mark {};

/// The last three are described at run time: plain bytes, a value with a lifecycle, and a tag.
enum Kind : std::uint8_t {
    plain,
    text,
    unique,
    aligned,
    large,
    flag,
    mark,
    disabled,
    raw,
    owning,
    label,
};

inline constexpr std::array all_kinds{plain, text,     unique, aligned, large, flag,
                                      mark,  disabled, raw,    owning,  label};

template <class T>
using PerKind = std::array<T, all_kinds.size()>;

constexpr bool is_typed(Kind kind) {
    return kind < raw;
}

constexpr bool is_tag(Kind kind) {
    return kind == flag || kind == mark || kind == disabled || kind == label;
}

template <class T>
using Type = std::type_identity<T>;

/// Calls `use(Type<T>)` with the C++ type of a typed kind.
template <class Use>
auto with_type(Kind kind, Use use) {
    switch (kind) {
    case plain:
        return use(Type<Plain>{});
    case text:
        return use(Type<Text>{});
    case unique:
        return use(Type<Unique>{});
    case aligned:
        return use(Type<Aligned>{});
    case large:
        return use(Type<Large>{});
    case flag:
        return use(Type<Flag>{});
    case mark:
        return use(Type<Mark>{});
    default:
        return use(Type<Disabled>{});
    }
}

template <class T>
Kind kind_of() {
    std::size_t index = 0;
    while (!with_type(all_kinds.at(index), []<class U>(Type<U>) { return std::is_same_v<T, U>; })) {
        ++index;
    }
    return all_kinds[index];
}

template <class T>
T make([[maybe_unused]] int number) {
    if constexpr (std::is_empty_v<T>) {
        return T{};
    } else {
        return T{number};
    }
}

std::string to_string(Kind kind);
ComponentId register_kind(World& world, Kind kind, Storage storage, bool transient = false);

/// The distance between values in a column: 0 for a tag.
std::size_t stride_of(Kind kind);

/// A tag reads as 0 and ignores writes.
int read_number(Kind kind, const void* value);
void write_number(Kind kind, void* value, int number);

/// An array of values whose numbers rise from `first`.
std::shared_ptr<void> make_values(Kind kind, int first, std::size_t count = 1);

} // namespace varve::model
