#include "concurrent/staged_batch.hpp"

#include <algorithm>
#include <cstring>

#include "world/edits.hpp"

namespace varve::detail {

StagedBatch::StagedBatch(Account& account, std::size_t rows) noexcept
    : ids(&account), account_(account), columns_(&account), rows_(rows) {}

StagedBatch::~StagedBatch() {
    for (StagedColumn& column : columns_) {
        for (std::size_t chunk = 0; chunk < column.chunks.size(); ++chunk) {
            free_chunk(column, chunk);
        }
    }
}

void StagedBatch::fill(Archive& archive, std::span<const Part> parts) {
    constexpr std::size_t most_chunk_bytes = std::size_t{1} << 20U;
    for (const Part& part : parts) {
        while (chunk_rows_ > 1 && chunk_rows_ * part.type->size > most_chunk_bytes) {
            chunk_rows_ /= 2;
        }
    }
    const std::size_t chunks = (rows_ + chunk_rows_ - 1) / chunk_rows_;
    columns_.reserve(parts.size());
    for (const Part& part : parts) {
        columns_.push_back({part.type,
                            {},
                            Vector<Chunk>(chunks, &account_),
                            Vector<Word>(part.disabled ? rows_ / 64 + 1 : 0, all_bits, &account_)});
        StagedColumn& column = columns_.back();
        // A default constructor may give each row a value of its own.
        const bool is_uniform =
            part.source.step == 0 &&
            (part.source.data != nullptr || part.type->lifecycle.construct == nullptr);
        if (is_uniform || part.type->size == 0) {
            column.common = Value::make(archive, *part.type, part.source);
            continue;
        }
        for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
            allocate(column, chunk);
            fill_chunk(column, chunk, part.source, chunk * chunk_rows_);
        }
    }
}

std::size_t StagedBatch::rows_in(std::size_t chunk) const noexcept {
    return std::min(chunk_rows_, rows_ - chunk * chunk_rows_);
}

void StagedBatch::allocate(StagedColumn& column, std::size_t chunk) {
    if (std::byte*& values = column.chunks[chunk].values; values == nullptr) {
        values = static_cast<std::byte*>(
            account_.allocate_page(rows_in(chunk) * column.type->size, column.type->alignment));
    }
}

void StagedBatch::fill_chunk(StagedColumn& column, std::size_t chunk, const Source& source,
                             std::size_t first) {
    const TypeInfo& type = *column.type;
    auto& [values, made] = column.chunks[chunk];
    const std::uint32_t count = narrow(rows_in(chunk));
    if (copies_bytes(type, source) && source.step == type.size) {
        std::memcpy(values, static_cast<const std::byte*>(source.data) + first * type.size,
                    count * type.size);
        made = count;
    }
    for (; made < count; ++made) {
        construct(type, values + made * type.size, source, first + made);
    }
}

void StagedBatch::free_chunk(StagedColumn& column, std::size_t chunk) noexcept {
    const TypeInfo& type = *column.type;
    const auto [values, made] = std::exchange(column.chunks[chunk], {});
    for (std::uint32_t row = 0; type.lifecycle.destroy != nullptr && row < made; ++row) {
        destroy(type, values + row * type.size);
    }
    if (values != nullptr) {
        account_.deallocate_page(values, rows_in(chunk) * type.size, type.alignment);
    }
}

std::optional<std::size_t> StagedBatch::row_of(std::uint32_t slot) const noexcept {
    if (slot < ids.front().index() || slot > ids.back().index()) {
        return std::nullopt;
    }
    const auto found = std::ranges::lower_bound(ids, slot, {}, &Entity::index);
    return found->index() == slot ? std::optional(static_cast<std::size_t>(found - ids.begin()))
                                  : std::nullopt;
}

Found StagedBatch::find(std::size_t row, const StagedColumn& column) const noexcept {
    const Chunk& chunk = column.chunks[row / chunk_rows_];
    return {column.type->size == 0 ? tag_address(*column.type)
            : chunk.made != 0      ? chunk.values + row % chunk_rows_ * column.type->size
                                   : column.common->data(),
            !column.disabled.empty() && (column.disabled[row / 64] & bit(row)) != 0};
}

Found StagedBatch::find(std::size_t row, const TypeInfo& type) const {
    for (const StagedColumn& column : columns_) {
        if (same_type(*column.type, type)) {
            return find(row, column);
        }
    }
    return {};
}

bool StagedBatch::try_write(std::size_t first, std::size_t count, const Part& part) {
    const TypeInfo& type = *part.type;
    const auto column = std::ranges::find(columns_, &type, &StagedColumn::type);
    if (column == columns_.end() || part.source.step != type.size || type.size == 0 ||
        !is_mere_bytes(type) || !copies_bytes(type, part.source)) {
        return false;
    }
    const std::size_t end = first + count;
    for (std::size_t chunk = first / chunk_rows_; chunk * chunk_rows_ < end; ++chunk) {
        allocate(*column, chunk);
    }
    const auto* from = static_cast<const std::byte*>(part.source.data);
    for (std::size_t row = first, share = 0; row != end; row += share, from += share * type.size) {
        const std::size_t chunk = row / chunk_rows_;
        share = std::min(end - row, chunk_rows_ - row % chunk_rows_);
        if (column->chunks[chunk].made == 0 && share != rows_in(chunk)) {
            fill_chunk(*column, chunk, {column->common->data()}, 0);
        }
        column->chunks[chunk].made = narrow(rows_in(chunk));
        std::memmove(column->chunks[chunk].values + row % chunk_rows_ * type.size, from,
                     share * type.size);
    }
    if (!column->disabled.empty()) {
        for_each_word(narrow(first), narrow(count),
                      [&](std::uint32_t word, Word rows) { column->disabled[word] &= ~rows; });
    }
    return true;
}

bool StagedBatch::is_observed(const WorldState& world) const {
    return std::ranges::any_of(columns_, [&world](const StagedColumn& column) {
        return world.access(*column.type).observed;
    });
}

void StagedBatch::record(CommandBuffer& buffer) const {
    for (std::size_t row = 0; row < rows_; ++row) {
        buffer.reserve(1 + 2 * columns_.size());
        buffer.push(Op::spawn, ids[row], nullptr, nullptr);
        for (const StagedColumn& column : columns_) {
            const Found found = find(row, column);
            buffer.push(found.disabled ? Op::add : Op::set, ids[row], column.type,
                        buffer.stage(*column.type, {found.value}));
            if (found.disabled) {
                buffer.push(Op::disable, ids[row], column.type, nullptr);
            }
        }
    }
}

std::size_t StagedBatch::count_disabled(const StagedColumn& column,
                                        std::size_t chunk) const noexcept {
    std::size_t count = 0;
    if (!column.disabled.empty()) {
        for_each_word(narrow(chunk * chunk_rows_), narrow(rows_in(chunk)),
                      [&](std::uint32_t word, Word rows) {
                          count += count_bits(column.disabled[word] & rows);
                      });
    }
    return count;
}

void StagedBatch::move_into(WorldState& world) {
    Vector<Part> parts(columns_.size(), &account_);
    for (std::size_t chunk = 0; spawned != rows_; ++chunk) {
        const std::size_t first = spawned;
        const std::size_t count = rows_in(chunk);
        std::ranges::transform(columns_, parts.begin(), [&](const StagedColumn& column) {
            const std::size_t step = column.chunks[chunk].made != 0 ? column.type->size : 0;
            return Part{column.type,
                        {find(first, column).value, nullptr, step},
                        Part::any_count,
                        count_disabled(column, chunk) == count};
        });
        world.spawner.revive(std::span(ids).subspan(first, count), parts);
        spawned += count;
        for (StagedColumn& column : columns_) {
            const bool is_mixed = count_disabled(column, chunk) % count != 0;
            for (std::size_t row = first; is_mixed && row != spawned; ++row) {
                if (find(row, column).disabled) {
                    toggle<Switch::off>(world, ids[row], *column.type);
                }
            }
            const Scoped moving(world.phase, Phase::moving);
            free_chunk(column, chunk);
        }
    }
}

void StagedBatch::take_out_of(WorldState& world) noexcept {
    const Scoped moving(world.phase, Phase::moving);
    for (std::size_t row = spawned; row != 0; --row) {
        erase_entity(world, ids[row - 1], world.entities.find(ids[row - 1]));
    }
}

} // namespace varve::detail
