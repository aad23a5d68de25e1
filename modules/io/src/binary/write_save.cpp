#include "binary/binary.hpp"
#include "binary/section_writer.hpp"

namespace varve::detail::io {
namespace {

template <class Visit>
void for_each_table(const Contents& contents, Visit visit) {
    std::ranges::for_each(contents.tables, visit);
    std::ranges::for_each(contents.sets, visit);
}

// Every slot has an id in the file, which lets a reader check their number against its size.
void write_free_ids(SectionWriter& sections, const StateReader& state, std::size_t slots) {
    std::vector<Entity> batch;
    for (std::size_t slot = 0, left = slots - state.size(); left != 0; ++slot) {
        if (const Entity last = state.occupant(static_cast<std::uint32_t>(slot));
            !state.alive(last)) {
            batch.push_back(last);
            --left;
        }
        if (left == 0 || batch.size() == max_section_rows) {
            sections.ids(Section::free_ids, batch);
            batch.clear();
        }
    }
}

} // namespace

std::size_t estimate_size(const Contents& contents) {
    std::size_t size = (contents.reader.slots() - contents.reader.size()) * sizeof(Entity);
    for_each_table(contents, [&](const Contents::Table& table) {
        size += table.size * sizeof(Entity);
        for (const Contents::Column& column : table.columns) {
            const Type& type = contents.entries[column.entry].type;
            size += (is_fieldless(type) ? 0 : table.size * type.size()) + table.size / 8 + 8;
        }
    });
    return size + size / 256 + 256 * contents.entries.size();
}

void write_binary(const Contents& contents, Sink& sink, const SaveOptions& options) {
    const StateReader& state = contents.reader;
    FrameWriter out(sink, FileKind::save, options.compression);
    const std::size_t slots = state.slots();
    out.put_number(slots);
    std::vector<const Entry*> entries;
    entries.reserve(contents.entries.size());
    for (const Entry& entry : contents.entries) {
        entries.push_back(&entry);
    }
    SectionWriter sections(out, contents, entries);

    std::size_t rows = 0;
    std::size_t done = 0;
    for_each_table(contents, [&rows](const Contents::Table& table) { rows += table.size; });
    if (options.progress) {
        sections.on_rows = [&](std::size_t count) {
            options.progress(static_cast<double>(done += count) / static_cast<double>(rows + 1));
        };
    }
    write_free_ids(sections, state, slots);
    for_each_table(contents, [&](const Contents::Table& table) {
        const RowRange all{0, table.size};
        sections.rows(state.tables()[table.position].sparse ? Section::values : Section::rows,
                      table, table.columns, {&all, 1});
    });
    sections.table_order();
    for (std::size_t first = 0; first < slots; first += max_section_rows) {
        for (const Entity parent : state.parents(first, max_section_rows)) {
            sections.children(parent, 0);
        }
    }
    for (std::size_t first = 0; first < slots; first += max_section_rows) {
        sections.names(state.named(first, max_section_rows));
    }
    for (const Contents::Relation& relation : contents.relations) {
        sections.pairs(relation, state.pairs(relation.id));
    }
    for (const Contents::Resource& resource : contents.resources) {
        sections.resource(resource);
    }
    sections.begin(Section::end);
    out.finish();
    if (options.progress) {
        options.progress(1);
    }
}

} // namespace varve::detail::io
