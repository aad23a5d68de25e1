#include "binary/frame_writer.hpp"

#include <algorithm>
#include <new>

#include <zstd.h>

namespace varve::detail::io {

FrameWriter::FrameWriter(Sink& sink, FileKind kind, Compression compression)
    : sink_(sink),
      level_(compression == Compression::none   ? 0
             : compression == Compression::fast ? 1
                                                : 9),
      own_(std::make_unique_for_overwrite<std::byte[]>(max_frame_size + max_fill)),
      zstd_(nullptr, &ZSTD_freeCCtx) {
    if (level_ != 0) {
        packed_ = std::make_unique_for_overwrite<std::byte[]>(max_frame_size);
        zstd_.reset(ZSTD_createCCtx());
        if (zstd_ == nullptr) {
            throw std::bad_alloc();
        }
    }
    Preamble preamble{{}, format_version, kind};
    std::ranges::copy(signature, preamble.signature);
    chain_ = checksum(&preamble, sizeof preamble, 0);
    sink_.write(std::as_bytes(std::span(&preamble, 1)));
    open_frame();
}

// It begins with the `used_` bytes that wait past the end of the frame in `own_`.
void FrameWriter::open_frame() {
    std::byte* const lent =
        level_ == 0 ? sink_.lend(sizeof(FrameHeader) + max_frame_size + max_fill) : nullptr;
    frame_ = lent != nullptr ? lent + sizeof(FrameHeader) : own_.get();
    std::memmove(frame_, own_.get() + max_frame_size, used_);
}

void FrameWriter::put_bytes(const void* bytes, std::size_t size) {
    for (const auto* next = static_cast<const std::byte*>(bytes); size != 0;) {
        const std::size_t share = std::min(size, max_frame_size - used_);
        put_filled(share, [=](std::byte* to) { std::memcpy(to, next, share); });
        next += share;
        size -= share;
    }
}

void FrameWriter::put_number(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7U) {
        put_byte(static_cast<unsigned>(number & 0x7fU) | 0x80U);
    }
    put_byte(static_cast<unsigned>(number));
}

void FrameWriter::put_text(std::string_view text) {
    put_number(text.size());
    put_bytes(text.data(), text.size());
}

// A frame that compression would not shrink is stored as it is.
void FrameWriter::flush() {
    if (used_ == 0) {
        return;
    }
    const std::size_t size = std::min(used_, max_frame_size);
    std::span<const std::byte> stored(frame_, size);
    if (level_ != 0) {
        const std::size_t packed =
            ZSTD_compressCCtx(zstd_.get(), packed_.get(), size - 1, frame_, size, level_);
        stored = ZSTD_isError(packed) != 0 ? stored : std::span(packed_.get(), packed);
    }
    used_ -= size;
    std::memmove(own_.get() + max_frame_size, frame_ + max_frame_size, used_);
    write_frame(size, stored);
    open_frame();
}

void FrameWriter::write_frame(std::size_t size, std::span<const std::byte> stored) {
    FrameHeader header{static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(stored.size()),
                       0};
    chain_ = checksum(&header, offsetof(FrameHeader, check), chain_);
    header.check = static_cast<std::uint32_t>(chain_);
    sink_.write(std::as_bytes(std::span(&header, 1)));
    if (!stored.empty()) {
        chain_ = checksum(stored.data(), stored.size(), chain_);
        sink_.write(stored);
        sink_.write(std::as_bytes(std::span(&chain_, 1)));
    }
}

void FrameWriter::finish() {
    flush();
    write_frame(0, {});
}

} // namespace varve::detail::io
