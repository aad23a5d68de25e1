// The model of a command buffer: a list that is played back command by command.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/copies.hpp"
#include "model/link_calls.hpp"

namespace varve::model {

enum class Verb : std::uint8_t {
    spawn,
    destroy,
    set,
    add,
    update,
    remove,
    enable,
    disable,
    clear,
    link,
    copy,
};

struct Recorded {
    Verb verb{};
    Entity entity{};
    Kind kind{};
    int number = 0;
    std::vector<Part> parts{};
    Effect effect{};
    Copies copies{};

    /// The ids that the buffer holds for it.
    [[nodiscard]] std::vector<Entity> newcomers() const;
};

struct Skipped {
    std::size_t count = 0;
    /// How many commands a copy of a prefab stands for is unspecified.
    bool or_more = false;
};

/// `model` starts as a copy of `before`. It may refuse.
Skipped play(Model& model, std::span<const Recorded> list, const Model& before);

} // namespace varve::model
