#pragma once

#include <string>

#include <varve/result.hpp>

#include "base/fail.hpp"

namespace varve::detail {

// Keeps the first thing that an audit finds wrong. A check that fails ends the audit, so that no
// later one trusts a bad pointer or number.
class Auditor {
protected:
    template <class... Pieces>
    bool expect(bool holds, Pieces... problem) {
        if (!holds && problem_.empty()) {
            problem_ = text_of("the world is corrupt: ", problem...);
        }
        return holds;
    }

    [[nodiscard]] Failure failure() const { return {Errc::corrupt, problem_}; }

private:
    std::string problem_;
};

} // namespace varve::detail
