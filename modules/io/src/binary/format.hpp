// The numbers of the binary format. Files depend on each of them.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace varve::detail::io {

static_assert(std::endian::native == std::endian::little,
              "values are copied to files as they lie, so varve::io needs a little-endian machine");

// A transfer that takes it for text damages it.
inline constexpr unsigned char signature[8] = {0x89, 'V', 'A', 'R', 'V', 'E', '\r', '\n'};

enum class FileKind : std::uint32_t { save, delta };

struct Preamble {
    unsigned char signature[8];
    std::uint32_t version;
    FileKind kind;
};

struct FrameHeader {
    std::uint32_t size;        // Of its part of the stream. Zero ends the file.
    std::uint32_t stored_size; // Less than `size` if it is compressed.
    std::uint32_t check;
};

inline constexpr std::size_t max_frame_size = std::size_t{1} << 18U;

// Rows, ids or pairs in one section.
inline constexpr std::size_t max_section_rows = 4096;

enum class Section : std::uint8_t {
    end,
    rows,
    values,
    free_ids,
    table_order,
    children,
    names,
    pairs,
    resource,
    // The rest are only in deltas.
    erase,
    remove,
    unrelate,
    place_rows,
    same_table_order,
    remove_resource,
    schedules,
};

// The flags of an entry.
inline constexpr unsigned is_relation_flag = 1;
inline constexpr unsigned exclusive_flag = 2;
inline constexpr unsigned symmetric_flag = 4;
inline constexpr unsigned transitive_flag = 8;
inline constexpr unsigned on_target_destroyed_shift = 4;

// `chain` is the checksum before it.
std::uint64_t checksum(const void* bytes, std::size_t size, std::uint64_t chain) noexcept;

} // namespace varve::detail::io
