#pragma once

#include <cstddef>
#include <cstdint>

#include <varve/script.hpp>

#include "syntax/source.hpp"

namespace varve::detail::script {

// What one run has used. All work that a script can repeat is counted here.
class Budget {
public:
    explicit Budget(const ScriptLimits& allowed) noexcept : limits(allowed) {}

    void step(std::uint64_t count = 1) {
        steps_ += count;
        if (steps_ > limits.steps) [[unlikely]] {
            fail_limit({}, "the script takes too many steps", "steps", limits.steps);
        }
    }

    void charge(std::uint64_t bytes) {
        bytes_ += bytes;
        if (bytes_ > limits.memory) [[unlikely]] {
            fail_limit({}, "the script uses too many bytes", "memory", limits.memory);
        }
    }

    void check_size(std::uint64_t bytes) const {
        if (bytes > limits.value_size) [[unlikely]] {
            fail_limit({}, "this value has too many bytes", "value_size", limits.value_size);
        }
    }

    const ScriptLimits& limits;

private:
    std::uint64_t steps_ = 0;
    std::uint64_t bytes_ = 0;
};

} // namespace varve::detail::script
