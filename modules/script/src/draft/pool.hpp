#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace varve::detail::script {

// A list that grows without moving its elements, and that is quicker to index than a deque.
template <class T>
class Pool {
public:
    struct Iterator {
        T& operator*() const noexcept { return (*pool)[index]; }
        void operator++() noexcept { ++index; }
        bool operator==(const Iterator&) const = default;

        const Pool* pool;
        std::uint32_t index;
    };

    [[nodiscard]] Iterator begin() const noexcept { return {this, 0}; }
    [[nodiscard]] Iterator end() const noexcept { return {this, size_}; }
    [[nodiscard]] std::uint32_t size() const noexcept { return size_; }

    [[nodiscard]] T& operator[](std::uint32_t index) const noexcept {
        return chunks_[index / chunk_size][index % chunk_size];
    }

    // Appends a default element, and returns its index.
    std::uint32_t add() {
        if (size_ % chunk_size == 0) {
            chunks_.push_back(std::make_unique<T[]>(chunk_size));
        }
        return size_++;
    }

private:
    static constexpr std::uint32_t chunk_size = 128;

    std::vector<std::unique_ptr<T[]>> chunks_;
    std::uint32_t size_ = 0;
};

} // namespace varve::detail::script
