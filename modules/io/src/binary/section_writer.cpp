#include "binary/section_writer.hpp"

#include <array>

#include "binary/descriptions.hpp"

namespace varve::detail::io {
namespace {

// So that a section of rows fits in a frame, with its head and its disabled bits.
constexpr std::size_t section_bytes = max_frame_size * 7 / 8;

} // namespace

SectionWriter::SectionWriter(FrameWriter& out, const Contents& contents,
                             std::span<const Entry* const> entries)
    : out_(out), contents_(contents), state_(contents.reader) {
    write_entries(out_, entries);
    for (const Entry* entry : entries) {
        numbers_.emplace(entry->name, numbers_.size());
    }
}

void SectionWriter::put_entry(const Entry& entry) {
    out_.put_number(numbers_.at(entry.name));
}

void SectionWriter::put_value(const Entry& entry, const void* value) {
    if (!is_fieldless(entry.type)) {
        codecs_[entry.type].write(out_, static_cast<const std::byte*>(value), entry.type.size(), 1);
    }
}

void SectionWriter::ids(Section section, const std::vector<Entity>& entities) {
    list(section, entities, [] {}, [this](Entity entity) { out_.put_entity(entity); });
}

// The cuts depend on the types' fields and not on their layout, so that equal states give equal
// files in any program.
void SectionWriter::rows(Section section, const Contents::Table& table,
                         std::span<const Contents::Column> columns,
                         std::span<const RowRange> ranges) {
    std::size_t size = sizeof(Entity);
    for (const Contents::Column& column : columns) {
        const Type& type = contents_.entries[column.entry].type;
        size += is_fieldless(type) ? 0 : codecs_[type].least_size();
    }
    const std::size_t most = std::min(std::bit_floor(section_bytes / size | 1U), max_section_rows);
    std::vector<RowRange> batch;
    std::size_t count = 0;
    const auto flush = [&] {
        out_.keep_together(count * size + columns.size() * (count / 8 + 8) + 8);
        begin(section);
        row_section(table.position, columns, batch, std::exchange(count, 0));
        batch.clear();
    };
    for (RowRange range : ranges) {
        while (range.size != 0) {
            const std::size_t share = std::min(range.size, most - count);
            batch.push_back({range.first, share});
            range = {range.first + share, range.size - share};
            count += share;
            if (count == most) {
                flush();
            }
        }
    }
    if (count != 0) {
        flush();
    }
}

void SectionWriter::row_section(std::size_t table, std::span<const Contents::Column> columns,
                                std::span<const RowRange> ranges, std::size_t count) {
    out_.put_number(count);
    for (const RowRange& range : ranges) {
        for (std::size_t done = 0; done != range.size;) {
            const std::span<const Entity> run = state_.entities(table, range.first + done);
            const std::size_t share = std::min(run.size(), range.size - done);
            out_.put_bytes(run.data(), share * sizeof(Entity));
            done += share;
        }
    }
    out_.put_number(columns.size());
    for (const Contents::Column& one : columns) {
        column(table, one, ranges, count);
    }
    if (on_rows) {
        on_rows(count);
    }
}

// Runs that adjoin in memory are written as one.
void SectionWriter::column(std::size_t table, const Contents::Column& column,
                           std::span<const RowRange> ranges, std::size_t count) {
    const Entry& entry = contents_.entries[column.entry];
    const Codec* const codec = is_fieldless(entry.type) ? nullptr : &codecs_[entry.type];
    put_entry(entry);
    std::array<std::uint8_t, max_section_rows / 8> disabled{};
    bool has_disabled = false;
    std::size_t row = 0;
    RowRun pending;
    const auto flush = [&] {
        if (codec != nullptr && pending.size != 0) {
            codec->write(out_, pending.values, pending.stride, pending.size);
        }
    };
    for (const RowRange& range : ranges) {
        for (std::size_t done = 0; done != range.size;) {
            RowRun run = state_.values(table, column.position, range.first + done);
            run.size = std::min(run.size, range.size - done);
            for (std::size_t at = 0; run.disabled != 0 && at != run.size; ++at) {
                const unsigned bit = run.disabled >> at & 1U;
                disabled[(row + at) / 8] |= static_cast<std::uint8_t>(bit << (row + at) % 8);
                has_disabled = has_disabled || bit != 0;
            }
            if (codec != nullptr && pending.size != 0 &&
                pending.values + pending.size * pending.stride == run.values) {
                pending.size += run.size;
            } else {
                flush();
                pending = run;
            }
            row += run.size;
            done += run.size;
        }
    }
    flush();
    out_.put_byte(has_disabled ? 1 : 0);
    out_.put_bytes(disabled.data(), has_disabled ? (count + 7) / 8 : 0);
}

void SectionWriter::table_order() {
    begin(Section::table_order);
    out_.put_number(contents_.tables.size());
    for (const Contents::Table& table : contents_.tables) {
        out_.put_number(table.columns.size());
        for (const Contents::Column& column : table.columns) {
            put_entry(contents_.entries[column.entry]);
        }
    }
}

void SectionWriter::children(Entity parent, std::size_t kept) {
    std::vector<Entity> batch;
    const auto flush = [&] {
        list(
            Section::children, batch, [&] { out_.put_entity(parent); },
            [this](Entity child) { out_.put_entity(child); });
        batch.clear();
    };
    for (const Entity child : state_.hierarchy().children(parent)) {
        if (kept != 0) {
            --kept;
            continue;
        }
        batch.push_back(child);
        if (batch.size() == max_section_rows) {
            flush();
        }
    }
    flush();
}

void SectionWriter::names(const std::vector<Entity>& entities) {
    list(
        Section::names, entities, [] {},
        [this](Entity entity) {
            out_.put_entity(entity);
            out_.put_text(state_.names().get(entity));
        });
}

void SectionWriter::pairs(const Contents::Relation& relation,
                          const std::vector<std::uint32_t>& numbers) {
    const Entry& entry = contents_.entries[relation.entry];
    list(
        Section::pairs, numbers, [&] { put_entry(entry); },
        [&](std::uint32_t number) {
            const StoredPair pair = state_.pair(relation.id, number);
            out_.put_entity(pair.source);
            out_.put_entity(pair.target);
            put_value(entry, pair.value);
        });
}

void SectionWriter::resource(const Contents::Resource& resource) {
    const Entry& entry = contents_.entries[resource.entry];
    begin(Section::resource);
    put_entry(entry);
    put_value(entry, resource.value);
}

} // namespace varve::detail::io
