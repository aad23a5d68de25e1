#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace varve::detail::script {

// New roots that have no name, and the same small plain components. Nothing in a script can refer
// to such an entity, so it needs no node, and its values can lie in columns from the start.
class Crowd {
public:
    struct Column {
        std::uint32_t component = 0;
        std::size_t size = 0; // Of a value. Zero for a tag.
    };

    static constexpr std::size_t chunk_rows = 512;

    explicit Crowd(std::vector<Column> of) : columns(std::move(of)) {
        for (const Column& column : columns) {
            offsets_.push_back(row_size_ * chunk_rows);
            row_size_ += column.size;
        }
    }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    // The bytes that the next row will allocate.
    [[nodiscard]] std::size_t growth() const noexcept {
        return size_ % chunk_rows == 0 ? row_size_ * chunk_rows : 0;
    }

    // Returns the new row, whose cells are raw memory that never moves.
    std::size_t add() {
        if (size_ % chunk_rows == 0) {
            chunks_.push_back(std::make_unique_for_overwrite<std::byte[]>(growth()));
        }
        return size_++;
    }

    // The cells of a column lie side by side within each chunk.
    [[nodiscard]] std::byte* cell(std::size_t column, std::size_t row) const noexcept {
        return chunks_[row / chunk_rows].get() + offsets_[column] +
               row % chunk_rows * columns[column].size;
    }

    const std::vector<Column> columns;

private:
    std::vector<std::size_t> offsets_;
    std::vector<std::unique_ptr<std::byte[]>> chunks_;
    std::size_t row_size_ = 0;
    std::size_t size_ = 0;
};

} // namespace varve::detail::script
