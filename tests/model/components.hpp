// The components under test. Each value stands for one number, which is all that the model keeps.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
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

/// Its number is the id that it holds, so that any number is a value.
struct Pointer {
    static constexpr int slots = 1 << 17;

    static int number_for(Entity id) {
        return static_cast<int>(id.generation() * slots + id.index());
    }

    static Entity id_for(int number) {
        return Entity::from_bits(static_cast<std::uint64_t>(number / slots) << 32U |
                                 static_cast<std::uint64_t>(number % slots));
    }

    explicit Pointer(int value) : target(id_for(value)) {}

    [[nodiscard]] int number() const { return before == 0 ? number_for(target) : broken; }

    std::uint64_t before = 0;
    Entity target;
};

struct Flag {};
struct Mark {};

/// Those from `raw` to `label` are described at run time: plain bytes, a value with a lifecycle,
/// one with an `Entity` field, and a tag. The last two are only ever relations.
enum Kind : std::uint8_t {
    plain,
    text,
    unique,
    aligned,
    large,
    flag,
    mark,
    disabled,
    prefab,
    raw,
    owning,
    pointer,
    label,
    is_a,
    has_slot,
};

inline constexpr std::array all_kinds{plain,    text,   unique, aligned, large,   flag, mark,
                                      disabled, prefab, raw,    owning,  pointer, label};

/// The kinds that serve as relations too. Only prefabs make pairs of the last two.
inline constexpr std::array all_relations{flag, text, plain, pointer, label, is_a, has_slot};
inline constexpr std::span own_relations = std::span(all_relations).first<5>();

template <class T>
using PerKind = std::array<T, all_kinds.size()>;

constexpr bool is_typed(Kind kind) {
    return kind < raw;
}

constexpr bool is_tag(Kind kind) {
    return kind == flag || kind == mark || kind == disabled || kind == prefab || kind >= label;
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
    case disabled:
        return use(Type<Disabled>{});
    default:
        return use(Type<Prefab>{});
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
const std::string& registered_name(Kind kind);
ComponentId register_kind(World& world, Kind kind, const ComponentOptions& options = {});

/// A source is a world or a snapshot. The id is null if it has not met the component.
template <class Source>
ComponentId find_id(const Source& source, Kind kind) {
    if (kind >= is_a) {
        return kind == is_a ? source.template find_component<IsA>()
                            : source.template find_component<HasSlot>();
    }
    if (!is_typed(kind)) {
        return source.find_component(to_string(kind));
    }
    return with_type(kind, [&]<class T>(Type<T>) { return source.template find_component<T>(); });
}

/// The distance between values in a column: 0 for a tag.
std::size_t stride_of(Kind kind);

/// A tag reads as 0 and ignores writes.
int read_number(Kind kind, const void* value);
void write_number(Kind kind, void* value, int number);

/// An array of values whose numbers rise from `first`.
std::shared_ptr<void> make_values(Kind kind, int first, std::size_t count = 1);

} // namespace varve::model
