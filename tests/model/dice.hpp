#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <random>
#include <utility>

namespace varve::model {

/// The choices of one operation. A seed gives the same ones with every standard library.
///
/// Roll in separate statements: compilers differ on the order in which they evaluate arguments.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    std::size_t below(std::size_t limit) { return engine_() % limit; }
    bool one_in(std::size_t odds) { return below(odds) == 0; }

    /// A value for a component. It is never the default, 0.
    int number() { return 1 + static_cast<int>(below(1000)); }

    template <class Range>
    auto& among(Range&& range) {
        return range[below(std::size(range))];
    }

    template <class Range>
    void shuffle(Range& range) {
        for (std::size_t left = std::size(range); left > 1; --left) {
            std::swap(range[left - 1], range[below(left)]);
        }
    }

private:
    std::mt19937_64 engine_;
};

} // namespace varve::model
