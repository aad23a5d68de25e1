#pragma once

#include <cstring>
#include <memory>
#include <string_view>
#include <vector>

#include "binary/format.hpp"
#include "files.hpp"
#include "problem.hpp"

#include <varve/io.hpp>

struct ZSTD_DCtx_s;

namespace varve::detail::io {

// The stream of bytes in a file's frames.
class FrameReader {
public:
    // It goes through the whole file, and refuses one that is truncated, damaged or newer.
    FrameReader(Input& input, FileKind kind, const Progress& progress);

    [[nodiscard]] std::uint32_t version() const noexcept { return version_; }
    [[nodiscard]] bool is_compressed() const noexcept { return is_compressed_; }
    [[nodiscard]] std::uint64_t left() const noexcept { return later_ + here_.size(); }

    // Refuses unless the rest has room for this many things of this size.
    void expect(std::uint64_t count, std::uint64_t least_size) const;

    // The bytes last until `release`. They are not aligned.
    const std::byte* take(std::size_t size) {
        if (size > here_.size()) [[unlikely]] {
            return take_from_next(size);
        }
        return std::exchange(here_, here_.subspan(size)).data();
    }

    // Copies the next bytes, and keeps no frame for them.
    void take_into(void* to, std::size_t size);

    void release() noexcept;

    unsigned take_byte() { return std::to_integer<unsigned>(*take(1)); }
    std::uint64_t take_word();
    Entity take_entity() { return Entity::from_bits(take_word()); }
    std::uint64_t take_number();

    // Refuses a number above `most`. `what` is such as "a component's number".
    std::size_t take_number(std::uint64_t most, const char* what);

    // A name, which lasts until `release`.
    std::string_view take_name();

private:
    struct Frame {
        std::size_t size = 0;
        std::span<const std::byte> stored;
    };

    enum class Check : std::uint8_t { sizes, all };

    void read_preamble(FileKind kind);
    std::span<const std::byte> read_stored(std::size_t size, std::vector<std::byte>& buffer);
    Frame read_frame(std::vector<std::byte>& buffer, Check check);
    void advance();
    const std::byte* take_from_next(std::size_t size);
    std::vector<std::byte>& new_buffer();

    Input& input_;
    const Progress& progress_;
    std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> zstd_;
    std::uint32_t version_ = 0;
    bool is_compressed_ = false;
    std::uint64_t offset_ = 0;
    std::uint64_t chain_ = 0;
    std::uint64_t later_ = 0; // Bytes of the stream in the frames to come.
    std::span<const std::byte> here_;
    std::vector<std::byte> scratch_;
    std::vector<std::vector<std::byte>> buffers_; // The first `held_` are in use.
    std::size_t held_ = 0;
    std::size_t present_ = 0; // One more than the position of the one that `here_` is in, or zero.
};

} // namespace varve::detail::io
