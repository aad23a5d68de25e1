#pragma once

#include <array>
#include <initializer_list>
#include <string_view>

namespace survivors {

enum class Key { left, right, up, down, dash, one, two, three, pause, rewind, save, load, restart };

/// What a recording calls them, in the same order.
inline constexpr std::array<std::string_view, 13> key_names = {
    "left",  "right", "up",     "down", "dash", "one",    "two",
    "three", "pause", "rewind", "save", "load", "restart"};

/// The keys that are down during one tick.
class Keys {
public:
    Keys() = default;

    Keys(std::initializer_list<Key> keys) {
        for (const Key key : keys) {
            add(key);
        }
    }

    void add(Key key) { bits_ |= bit(key); }
    [[nodiscard]] bool has(Key key) const { return (bits_ & bit(key)) != 0; }

    [[nodiscard]] Keys without(Keys others) const {
        others.bits_ = bits_ & ~others.bits_;
        return others;
    }

    friend bool operator==(Keys, Keys) = default;

private:
    static unsigned bit(Key key) { return 1U << static_cast<unsigned>(key); }

    unsigned bits_ = 0;
};

} // namespace survivors
