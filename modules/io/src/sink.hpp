#pragma once

#include <cstddef>
#include <span>

namespace varve::detail::io {

// Where a writer's bytes go. Give it pieces of many kilobytes.
class Sink {
public:
    virtual void write(std::span<const std::byte> bytes) = 0;

protected:
    ~Sink() = default;
};

} // namespace varve::detail::io
