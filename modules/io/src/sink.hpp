#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace varve::detail::io {

// Where a writer's bytes go. Give it pieces of many kilobytes.
class Sink {
public:
    virtual void write(std::span<const std::byte> bytes) = 0;

protected:
    ~Sink() = default;
};

class MemorySink final : public Sink {
public:
    explicit MemorySink(std::vector<std::byte>& bytes) noexcept : bytes_(bytes) {}

    void write(std::span<const std::byte> bytes) override {
        bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    }

private:
    std::vector<std::byte>& bytes_;
};

} // namespace varve::detail::io
