#include "problem.hpp"

#include <utility>

namespace varve::detail::io {

void refuse(Errc code, std::string message) {
    throw Problem{{code, std::move(message)}};
}

void refuse_corrupt(const std::string& cause) {
    refuse(Errc::corrupt, "it is corrupt: " + cause + (cause.ends_with('.') ? "" : "."));
}

void Budget::charge(std::uint64_t count, std::uint64_t bytes_each) {
    if (bytes_each != 0 && count > left_ / bytes_each) {
        refuse(Errc::limit_reached, "its contents would take more than " + std::to_string(limit_) +
                                        " bytes of memory. If you trust it, raise max_bytes.");
    }
    left_ -= count * bytes_each;
}

} // namespace varve::detail::io
