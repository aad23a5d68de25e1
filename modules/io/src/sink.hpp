#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

namespace varve::detail::io {

// Where a writer's bytes go. Give it pieces of many kilobytes.
class Sink {
public:
    virtual void write(std::span<const std::byte> bytes) = 0;

    // Where its next bytes will lie, or null. Those that are made there cost `write` no copy.
    virtual std::byte* lend(std::size_t /*size*/) { return nullptr; }

protected:
    ~Sink() = default;
};

// Writes over what the vector holds, which spares clearing memory that is used again.
class MemorySink final : public Sink {
public:
    explicit MemorySink(std::vector<std::byte>& bytes) noexcept : bytes_(bytes) {}

    void write(std::span<const std::byte> bytes) override {
        const std::size_t over = std::min(bytes.size(), bytes_.size() - size_);
        if (over != 0 && bytes.data() != bytes_.data() + size_) {
            std::memcpy(bytes_.data() + size_, bytes.data(), over);
        }
        bytes_.insert(bytes_.end(), bytes.subspan(over).begin(), bytes.end());
        size_ += bytes.size();
    }

    std::byte* lend(std::size_t size) override {
        if (size > bytes_.capacity() - size_) {
            return nullptr;
        }
        bytes_.resize(std::max(bytes_.size(), size_ + size));
        return bytes_.data() + size_;
    }

    // Cuts the vector to what has been written.
    void finish() { bytes_.resize(size_); }

private:
    std::vector<std::byte>& bytes_;
    std::size_t size_ = 0;
};

} // namespace varve::detail::io
