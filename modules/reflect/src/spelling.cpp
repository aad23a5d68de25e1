#include <varve/detail/spelling.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace varve::detail {

std::size_t edit_distance(std::string_view left, std::string_view right) noexcept {
    constexpr std::size_t longest = 128;
    if (const std::size_t longer = std::max(left.size(), right.size()); longer > longest) {
        return longer;
    }
    // Cell j of row i is the distance between the two starts of those lengths. Three are kept.
    std::array<std::array<std::size_t, longest + 1>, 3> rows;
    std::iota(rows[0].begin(), rows[0].begin() + std::ssize(right) + 1, std::size_t{0});
    const auto same = [&](std::size_t i, std::size_t j) {
        return to_lower(left[i - 1]) == to_lower(right[j - 1]);
    };
    for (std::size_t i = 1; i <= left.size(); ++i) {
        auto& row = rows[i % 3];
        const auto& above = rows[(i - 1) % 3];
        row[0] = i;
        for (std::size_t j = 1; j <= right.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
                row[j] = std::min(row[j], rows[(i - 2) % 3][j - 2] + 1);
            }
        }
    }
    return rows[left.size() % 3][right.size()];
}

} // namespace varve::detail
