#include "binary/binary.hpp"
#include "binary/changes.hpp"
#include "schedules.hpp"

namespace varve::detail::io {
namespace {

struct SlotChanges {
    // Each slot that is new has an id in the delta, as in a save.
    SlotChanges(const Side& before, const Side& after) : slots(after.reader.slots()) {
        const std::size_t old_slots = before.reader.slots();
        std::vector<std::uint32_t> changed = diff_slots(before.snapshot, after.snapshot);
        std::erase_if(changed, [old_slots](std::uint32_t slot) { return slot >= old_slots; });
        for (std::size_t slot = old_slots; slot < slots; ++slot) {
            changed.push_back(static_cast<std::uint32_t>(slot));
        }
        for (const std::uint32_t slot : changed) {
            const Entity was = before.reader.occupant(slot);
            const Entity is = after.reader.occupant(slot);
            if (before.reader.alive(was)) {
                erased.push_back(was);
            }
            if (after.reader.alive(is)) {
                born.push_back(is);
            } else if (is != was || slot >= old_slots) {
                buried.push_back(is);
            }
        }
    }

    std::size_t slots;
    std::vector<Entity> erased;
    std::vector<Entity> born;
    std::vector<Entity> buried;
};

// The state of the schedules goes whole, if any of it has changed.
struct ResourceChanges {
    ResourceChanges(const Side& before, const Side& after) {
        std::map<std::string_view, const Contents::Resource*> old;
        for (const Contents::Resource& resource : before.contents.resources) {
            old.emplace(before.contents.entries[resource.entry].name, &resource);
        }
        std::vector<const Contents::Resource*> same_parts;
        for (const Contents::Resource& resource : after.contents.resources) {
            const Entry& entry = after.contents.entries[resource.entry];
            const auto was = old.extract(entry.name);
            if (!was ||
                !are_equal({before.contents.entries[was.mapped()->entry].type, was.mapped()->value},
                           {entry.type, resource.value})) {
                written.push_back(&resource);
                has_schedules = has_schedules || is_schedule_name(entry.name);
            } else if (is_schedule_name(entry.name)) {
                same_parts.push_back(&resource);
            }
        }
        for (const auto& [name, resource] : old) {
            removed.push_back(&before.contents.entries[resource->entry]);
            has_schedules = has_schedules || is_schedule_name(name);
        }
        if (has_schedules) {
            written.insert(written.end(), same_parts.begin(), same_parts.end());
        }
    }

    std::vector<const Contents::Resource*> written;
    std::vector<const Entry*> removed;
    bool has_schedules = false;
};

// A bare string can be saved as a resource or an event, but not hashed.
std::uint64_t hash_of(const Side& side, const Side& other) {
    try {
        return state_hash(side.snapshot, other.snapshot);
    } catch (const Error& error) {
        refuse(error.code(), error.what());
    }
}

class DeltaWriter {
public:
    DeltaWriter(const Side& before, const Side& after, FrameWriter& out)
        : before_(before),
          after_(after),
          out_(out),
          slots_(before, after),
          rows_(before, after),
          links_(before, after, slots_.born, slots_.erased),
          resources_(before, after) {}

    void write() {
        out_.put_word(hash_of(before_, after_));
        out_.put_word(hash_of(after_, before_));
        out_.put_number(slots_.slots);
        SectionWriter sections(out_, after_.contents, used_entries());
        write_losses(sections);
        write_rows(sections);
        write_links(sections);
        for (const Entry* entry : resources_.removed) {
            sections.begin(Section::remove_resource);
            sections.put_entry(*entry);
        }
        for (const Contents::Resource* resource : resources_.written) {
            sections.resource(*resource);
        }
        if (resources_.has_schedules) {
            sections.begin(Section::schedules);
        }
        sections.begin(Section::end);
    }

private:
    [[nodiscard]] const Entry& relation_entry(const std::string& name) const {
        const Side& side = after_.find_relation(name) != nullptr ? after_ : before_;
        return side.contents.entries[side.find_relation(name)->entry];
    }

    [[nodiscard]] bool is_sparse(const TableChanges& changes) const {
        return after_.reader.tables()[changes.table->position].sparse;
    }

    // Where both states have an entry, the later one's is taken.
    [[nodiscard]] std::vector<const Entry*> used_entries() const {
        std::map<std::string_view, const Entry*> used;
        const auto use = [&](const Entry& entry) {
            const std::vector<Entry>& later = after_.contents.entries;
            const auto own = std::ranges::lower_bound(later, entry.name, {}, &Entry::name);
            used.emplace(entry.name,
                         own != later.end() && own->name == entry.name ? &*own : &entry);
        };
        for (const TableChanges& changes : rows_.tables) {
            for (std::size_t at = 0; at != changes.written.size(); ++at) {
                if (!changes.born.empty() || !changes.written[at].empty() || is_sparse(changes)) {
                    use(after_.contents.entries[changes.table->columns[at].entry]);
                }
            }
        }
        for (std::size_t at = 0; rows_.has_new_order && at != after_.contents.tables.size(); ++at) {
            for (const Contents::Column& column : after_.contents.tables[at].columns) {
                use(after_.contents.entries[column.entry]);
            }
        }
        for (const auto& [entry, entities] : rows_.removed) {
            use(before_.contents.entries[entry]);
        }
        for (const auto& [name, changes] : links_.relations) {
            use(relation_entry(name));
        }
        for (const Contents::Resource* resource : resources_.written) {
            use(after_.contents.entries[resource->entry]);
        }
        for (const Entry* entry : resources_.removed) {
            use(*entry);
        }
        std::vector<const Entry*> entries;
        entries.reserve(used.size());
        for (const auto& [name, entry] : used) {
            entries.push_back(entry);
        }
        return entries;
    }

    void write_losses(SectionWriter& sections) {
        sections.list(
            Section::names, links_.unnamed, [] {},
            [this](Entity entity) {
                out_.put_entity(entity);
                out_.put_text("");
            });
        sections.list(
            Section::children, links_.detached, [this] { out_.put_entity({}); },
            [this](Entity entity) { out_.put_entity(entity); });
        for (const auto& relation : links_.relations) {
            sections.list(
                Section::unrelate, relation.second.removed,
                [&] { sections.put_entry(relation_entry(relation.first)); },
                [this](const StoredPair& pair) {
                    out_.put_entity(pair.source);
                    out_.put_entity(pair.target);
                });
        }
        sections.ids(Section::erase, slots_.erased);
        sections.ids(Section::free_ids, slots_.buried);
        for (const auto& removed : rows_.removed) {
            sections.list(
                Section::remove, removed.second,
                [&] { sections.put_entry(before_.contents.entries[removed.first]); },
                [this](Entity entity) { out_.put_entity(entity); });
        }
    }

    // Rows are born last, so that no entity which passes through their table can displace them.
    // Sparse components wait for them.
    void write_rows(SectionWriter& sections) {
        const auto write_values = [&](bool sparse) {
            for (const TableChanges& changes : rows_.tables) {
                for (std::size_t at = 0;
                     is_sparse(changes) == sparse && at != changes.written.size(); ++at) {
                    sections.rows(Section::values, *changes.table, {&changes.table->columns[at], 1},
                                  changes.written[at]);
                }
            }
        };
        write_values(false);
        for (const TableChanges& changes : rows_.tables) {
            sections.rows(Section::rows, *changes.table, changes.table->columns, changes.born);
        }
        write_values(true);
        for (const TableChanges& changes : rows_.tables) {
            write_places(sections, changes);
        }
        if (rows_.has_new_order) {
            sections.table_order();
        } else if (rows_.is_structural) {
            sections.begin(Section::same_table_order);
        }
    }

    void write_places(SectionWriter& sections, const TableChanges& changes) {
        const auto put_head = [&] {
            out_.put_number(is_sparse(changes) ? 1 : 0);
            if (is_sparse(changes)) {
                sections.put_entry(after_.contents.entries[changes.table->columns[0].entry]);
            }
        };
        sections.list(Section::place_rows, changes.places, put_head, [this](const RowPlace& place) {
            out_.put_entity(place.entity);
            out_.put_number(place.row);
        });
    }

    void write_links(SectionWriter& sections) {
        for (const auto& [parent, kept] : links_.families) {
            sections.children(parent, kept);
        }
        sections.names(links_.named);
        for (const auto& [name, changes] : links_.relations) {
            if (!changes.written.empty()) {
                sections.pairs(*after_.find_relation(name), changes.written);
            }
        }
    }

    const Side& before_;
    const Side& after_;
    FrameWriter& out_;
    const SlotChanges slots_;
    const RowChanges rows_;
    const LinkChanges links_;
    const ResourceChanges resources_;
};

} // namespace

void write_delta(const Snapshot& before, const Snapshot& after, Sink& sink,
                 Compression compression) {
    const Side earlier(before);
    const Side later(after);
    FrameWriter out(sink, FileKind::delta, compression);
    DeltaWriter(earlier, later, out).write();
    out.finish();
}

} // namespace varve::detail::io
