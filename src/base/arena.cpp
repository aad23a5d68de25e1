#include "base/arena.hpp"

#include <algorithm>

namespace varve::detail {
namespace {

constexpr std::size_t chunk_alignment = alignof(std::max_align_t);

} // namespace

void Arena::reset() noexcept {
    opened_ = 0;
    next_ = 0;
    end_ = 0;
}

void Arena::release() noexcept {
    for (const Chunk& chunk : chunks_) {
        account_.deallocate_page(chunk.memory, chunk.size, chunk_alignment);
    }
    release_memory(chunks_);
    reset();
}

void Arena::open_chunk(std::size_t size) {
    const auto unopened = [this] { return chunks_.begin() + static_cast<std::ptrdiff_t>(opened_); };
    auto fit = std::find_if(unopened(), chunks_.end(),
                            [size](const Chunk& chunk) { return chunk.size >= size; });
    if (fit == chunks_.end()) {
        // From 1 KiB, doubling to 256 KiB.
        size = std::max(size, std::size_t{1024} << std::min<std::size_t>(chunks_.size(), 8));
        make_room(chunks_, chunks_.size() + 1);
        chunks_.push_back({account_.allocate_page(size, chunk_alignment), size});
        fit = chunks_.end() - 1;
    }
    std::iter_swap(fit, unopened());
    const Chunk& chunk = chunks_[opened_++];
    next_ = reinterpret_cast<std::uintptr_t>(chunk.memory);
    end_ = next_ + chunk.size;
}

} // namespace varve::detail
