#include "binary/frame_reader.hpp"

#include <algorithm>
#include <new>

#include <zstd.h>

#include "binary/binary.hpp"

namespace varve::detail::io {
namespace {

// What checking a file counts for in its progress.
constexpr double checking_share = 0.2;

template <class T>
T copy_of(const std::byte* bytes) noexcept {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

// How many of its first bytes are not the signature's.
std::size_t wrong_bytes(std::span<const std::byte> start) noexcept {
    std::size_t count = 0;
    for (std::size_t at = 0; at != std::min(start.size(), sizeof signature); ++at) {
        count += start[at] != std::byte{signature[at]} ? 1U : 0U;
    }
    return count;
}

} // namespace

bool is_binary(Input& input) {
    std::vector<std::byte> buffer;
    const auto size =
        static_cast<std::size_t>(std::min<std::uint64_t>(input.size(), sizeof signature));
    return wrong_bytes(input.read(0, size, buffer)) <= (size == sizeof signature ? 2U : 0U);
}

FrameReader::FrameReader(Input& input, FileKind kind, const Progress& progress)
    : input_(input), progress_(progress), zstd_(nullptr, &ZSTD_freeDCtx) {
    read_preamble(kind);
    const std::uint64_t first_chain = chain_;
    for (Frame frame; (frame = read_frame(scratch_, Check::all)).size != 0;) {
        later_ += frame.size;
        is_compressed_ = is_compressed_ || frame.stored.size() != frame.size;
        if (progress_) {
            progress_(checking_share * static_cast<double>(offset_) /
                      static_cast<double>(input_.size()));
        }
    }
    if (offset_ != input_.size()) {
        refuse_corrupt("it goes on after its end, at byte " + std::to_string(offset_));
    }
    offset_ = sizeof(Preamble);
    chain_ = first_chain;
}

// A later version may change all that follows its number.
void FrameReader::read_preamble(FileKind kind) {
    const auto size =
        static_cast<std::size_t>(std::min<std::uint64_t>(input_.size(), sizeof(Preamble)));
    if (wrong_bytes(input_.read(0, size, scratch_)) != 0) {
        refuse(Errc::corrupt, "it is corrupt, or not one of Varve's: its signature is wrong.");
    }
    const auto preamble = copy_of<Preamble>(read_stored(sizeof(Preamble), scratch_).data());
    version_ = preamble.version;
    if (version_ > format_version) {
        refuse(Errc::newer_format, "it is of the newer format version " + std::to_string(version_) +
                                       ", and this release reads up to " +
                                       std::to_string(format_version) + ". Update Varve.");
    }
    if (version_ == 0 || preamble.kind > FileKind::delta) {
        refuse_corrupt("it has no valid version and kind");
    }
    chain_ = checksum(&preamble, sizeof preamble, 0);
    if (preamble.kind != kind) {
        read_frame(scratch_, Check::all);
        refuse(Errc::incompatible, kind == FileKind::save
                                       ? "it is a delta, not a save. Use apply_delta."
                                       : "it is a save, not a delta. Use load.");
    }
}

std::span<const std::byte> FrameReader::read_stored(std::size_t size,
                                                    std::vector<std::byte>& buffer) {
    if (size > input_.size() - offset_) {
        refuse(Errc::truncated, "it is truncated: it ends after " + std::to_string(input_.size()) +
                                    " bytes, and there should be more.");
    }
    return input_.read(std::exchange(offset_, offset_ + size), size, buffer);
}

// The sizes have a check of their own, so that damage to them is not taken for truncation.
FrameReader::Frame FrameReader::read_frame(std::vector<std::byte>& buffer, Check check) {
    const std::uint64_t start = offset_;
    const auto refuse_damage = [start] {
        refuse_corrupt("the checksum of the frame at byte " + std::to_string(start) + " is wrong");
    };
    const auto header = copy_of<FrameHeader>(read_stored(sizeof(FrameHeader), buffer).data());
    chain_ = checksum(&header, offsetof(FrameHeader, check), chain_);
    if (header.check != static_cast<std::uint32_t>(chain_)) {
        refuse_damage();
    }
    if (header.size > max_frame_size || header.stored_size > header.size) {
        refuse_corrupt("the frame at byte " + std::to_string(start) + " is too large");
    }
    if (header.size == 0) {
        return {};
    }
    const std::span<const std::byte> rest = read_stored(header.stored_size + sizeof chain_, buffer);
    const std::uint64_t before =
        std::exchange(chain_, copy_of<std::uint64_t>(&rest[header.stored_size]));
    if (check == Check::all && chain_ != checksum(rest.data(), header.stored_size, before)) {
        refuse_damage();
    }
    return {header.size, rest.first(header.stored_size)};
}

std::vector<std::byte>& FrameReader::new_buffer() {
    buffers_.resize(std::max(buffers_.size(), held_ + 1));
    return buffers_[held_++];
}

void FrameReader::release() noexcept {
    if (present_ > 1) {
        buffers_[0].swap(buffers_[present_ - 1]);
    }
    held_ = present_ = std::min<std::size_t>(present_, 1);
}

void FrameReader::advance() {
    const Frame frame = read_frame(scratch_, input_.is_file() ? Check::all : Check::sizes);
    if (frame.size == 0 || frame.size > later_) {
        refuse_corrupt("it changed as it was read");
    }
    later_ -= frame.size;
    here_ = frame.stored;
    present_ = 0;
    if (frame.stored.size() != frame.size) {
        if (zstd_ == nullptr) {
            zstd_.reset(ZSTD_createDCtx());
        }
        if (zstd_ == nullptr) {
            throw std::bad_alloc();
        }
        std::vector<std::byte>& buffer = new_buffer();
        buffer.resize(std::max(buffer.size(), frame.size));
        if (ZSTD_decompressDCtx(zstd_.get(), buffer.data(), frame.size, frame.stored.data(),
                                frame.stored.size()) != frame.size) {
            refuse_corrupt("a frame cannot be decompressed");
        }
        here_ = std::span(buffer).first(frame.size);
        present_ = held_;
    } else if (input_.is_file()) {
        new_buffer().swap(scratch_);
        present_ = held_;
    }
    if (progress_) {
        progress_(checking_share + (1 - checking_share) * static_cast<double>(offset_) /
                                       static_cast<double>(input_.size()));
    }
}

void FrameReader::expect(std::uint64_t count, std::uint64_t least_size) const {
    if (least_size != 0 && count > left() / least_size) {
        refuse_corrupt("it gives a count of " + std::to_string(count) +
                       ", which is more than the rest of it can hold");
    }
}

void FrameReader::take_into(void* to, std::size_t size) {
    expect(size, 1);
    const std::size_t held = held_;
    for (auto* next = static_cast<std::byte*>(to); size != 0;) {
        if (here_.empty()) {
            held_ = held;
            advance();
        }
        const std::size_t share = std::min(size, here_.size());
        std::memcpy(next, here_.data(), share);
        here_ = here_.subspan(share);
        next += share;
        size -= share;
    }
}

const std::byte* FrameReader::take_from_next(std::size_t size) {
    expect(size, 1);
    if (here_.empty()) {
        advance();
    }
    if (size <= here_.size()) {
        return take(size);
    }
    std::vector<std::byte>& joined = new_buffer();
    joined.resize(std::max(joined.size(), size));
    std::byte* const bytes = joined.data();
    take_into(bytes, size);
    return bytes;
}

std::uint64_t FrameReader::take_word() {
    return copy_of<std::uint64_t>(take(sizeof(std::uint64_t)));
}

std::uint64_t FrameReader::take_number() {
    std::uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        const std::uint64_t byte = take_byte();
        if (shift == 63 && byte > 1) {
            refuse_corrupt("a number has more than 64 bits");
        }
        number |= (byte & 0x7fU) << shift;
        if (byte < 0x80) {
            return number;
        }
    }
}

std::size_t FrameReader::take_number(std::uint64_t most, const char* what) {
    const std::uint64_t number = take_number();
    if (number > std::min<std::uint64_t>(most, SIZE_MAX)) {
        refuse_corrupt(std::string(what) + " is " + std::to_string(number) + ", and can be up to " +
                       std::to_string(most));
    }
    return static_cast<std::size_t>(number);
}

std::string_view FrameReader::take_name() {
    const std::size_t size = take_number(limits::name_size, "the length of a name");
    return {reinterpret_cast<const char*>(take(size)), size};
}

} // namespace varve::detail::io
