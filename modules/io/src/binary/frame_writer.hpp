#pragma once

#include <cstring>
#include <memory>
#include <string_view>

#include <varve/io.hpp>

#include "binary/format.hpp"
#include "sink.hpp"

struct ZSTD_CCtx_s;

namespace varve::detail::io {

// Cuts a stream of bytes into frames, which it compresses and checksums. The cuts do not depend on
// the pieces in which the bytes come.
class FrameWriter {
public:
    FrameWriter(Sink& sink, FileKind kind, Compression compression);

    // Begins a new frame unless this many bytes fit in the present one. A reader has no need to
    // copy what lies within one frame.
    void keep_together(std::size_t size) {
        if (size > max_frame_size - used_) [[unlikely]] {
            flush();
        }
    }

    // Calls `fill(std::byte*)` to write the next bytes, of which there are at most `max_fill`.
    template <class Fill>
    void put_filled(std::size_t size, Fill fill) {
        fill(frame_ + used_);
        used_ += size;
        if (used_ >= max_frame_size) [[unlikely]] {
            flush();
        }
    }

    static constexpr std::size_t max_fill = 16384;

    void put_bytes(const void* bytes, std::size_t size);
    void put_byte(unsigned byte) {
        put_filled(1, [byte](std::byte* to) { *to = static_cast<std::byte>(byte); });
    }

    void put_word(std::uint64_t word) {
        put_filled(sizeof word, [word](std::byte* to) { std::memcpy(to, &word, sizeof word); });
    }

    void put_entity(Entity entity) { put_word(entity.bits()); }
    void put_number(std::uint64_t number);
    void put_text(std::string_view text);

    void finish();

private:
    void open_frame();
    void flush();
    void write_frame(std::size_t size, std::span<const std::byte> stored);

    Sink& sink_;
    int level_; // Zero for no compression.
    std::unique_ptr<std::byte[]> own_;
    std::byte* frame_ = nullptr; // In `own_`, or where the sink will have it.
    std::unique_ptr<std::byte[]> packed_;
    std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> zstd_;
    std::size_t used_ = 0;
    std::uint64_t chain_ = 0;
};

} // namespace varve::detail::io
