#pragma once

#include <cstddef>
#include <unordered_map>
#include <vector>

#include "binary/frame_reader.hpp"
#include "binary/frame_writer.hpp"

namespace varve::detail::io {

class Codecs;

// Writes and reads the values of one type: its fields in order, with nothing between them.
class Codec {
public:
    Codec(const Type& type, Codecs& codecs);

    // Whether a file's bytes are valid values as they lie.
    [[nodiscard]] bool is_verbatim() const noexcept;

    // The bytes in a file of a value whose strings and containers are empty.
    [[nodiscard]] std::size_t least_size() const noexcept { return least_size_; }

    void write(FrameWriter& out, const std::byte* values, std::size_t stride,
               std::size_t count) const;

    // Overwrites every field of an array of values.
    void read(FrameReader& in, Budget& budget, std::byte* values, std::size_t count) const;

private:
    struct Step {
        enum class Kind : std::uint8_t { bytes, boolean, nothing, string, array, list, map };

        Kind kind = Kind::bytes;
        std::size_t offset = 0;
        std::size_t size = 0;       // In bytes, or an array's length.
        const Type* type = nullptr; // A list's or a map's.
        const Codec* element = nullptr;
        const Codec* key = nullptr;
    };

    void add(const Type& type, std::size_t offset, Codecs& codecs);
    void add(const Step& step);
    void write_flat(std::byte* to, const std::byte* values, std::size_t stride,
                    std::size_t count) const noexcept;
    void read_flat(const std::byte* from, std::byte* values, std::size_t count) const;
    static void write_step(FrameWriter& out, const Step& step, const std::byte* part);
    static void read_step(FrameReader& in, Budget& budget, const Step& step, std::byte* part);
    static void read_list(FrameReader& in, Budget& budget, const Step& step, ValueRef list);
    static void read_map(FrameReader& in, Budget& budget, const Step& step, ValueRef map);

    Type type_;
    std::size_t size_;
    std::vector<Step> steps_;
    std::size_t least_size_ = 0;
    // The size in a file if it is small and fixed, and all steps are of the first three kinds.
    std::size_t flat_size_ = 0;
};

// Makes each type's codec once.
class Codecs {
public:
    const Codec& operator[](const Type& type);

private:
    std::unordered_map<Type, std::unique_ptr<const Codec>> made_;
};

} // namespace varve::detail::io
