// Reads saves and deltas, which are both lists of sections to act on.
#include "binary/binary.hpp"
#include "binary/codec.hpp"
#include "binary/descriptions.hpp"

namespace varve::detail::io {
namespace {

class SectionReader {
public:
    SectionReader(FrameReader& in, Loader& loader) : in_(in), loader_(loader) {
        loader_.budget.check(in_.left());
        loader_.bind(read_entries(in_, loader_.budget));
        buffers_.resize(loader_.entry_count());
    }

    // `last` is the last kind of section that the file may have.
    void read_all(Section last) {
        for (;;) {
            in_.release();
            const auto section = static_cast<Section>(in_.take_byte());
            if (section == Section::end) {
                break;
            }
            if (section > last) {
                refuse_corrupt("it has a section of an unknown kind");
            }
            read(section);
        }
        if (in_.left() != 0) {
            refuse_corrupt("it goes on after its last section");
        }
    }

private:
    void read(Section section) {
        switch (section) {
        case Section::rows:
        case Section::values:
            read_rows(section);
            break;
        case Section::free_ids:
            each_id(&StateWriter::bury);
            break;
        case Section::table_order:
            only_once(has_ordered_, "orders the tables");
            read_table_order();
            break;
        case Section::children:
            read_children();
            break;
        case Section::names:
            repeat([this] {
                const Entity entity = in_.take_entity();
                loader_.rename(entity, in_.take_name());
            });
            break;
        case Section::pairs:
        case Section::unrelate:
            read_pairs(section);
            break;
        case Section::resource: {
            const std::size_t entry = take_entry();
            loader_.set_resource(entry, take_values(entry, 1));
            break;
        }
        default:
            read_change(section);
        }
    }

    void read_change(Section section) {
        switch (section) {
        case Section::erase:
            each_id(&StateWriter::erase);
            break;
        case Section::remove: {
            const std::size_t entry = take_entry();
            repeat([&] { loader_.remove(in_.take_entity(), entry); });
            break;
        }
        case Section::place_rows:
            read_places();
            break;
        case Section::same_table_order:
            only_once(has_ordered_, "orders the tables");
            loader_.keep_table_order();
            break;
        case Section::remove_resource:
            loader_.remove_resource(take_entry());
            break;
        default:
            only_once(has_schedules_, "replaces the state of the schedules");
            loader_.put_schedules();
        }
    }

    // For a section that takes longer the more the world holds, however short it is.
    static void only_once(bool& is_done, const std::string& action) {
        if (std::exchange(is_done, true)) {
            refuse_corrupt("it " + action + " twice");
        }
    }

    void read_children() {
        const Entity parent = in_.take_entity();
        if (std::exchange(has_attached_, static_cast<bool>(parent)) && !parent) {
            refuse_corrupt("it detaches children after it has attached some");
        }
        repeat([&] { loader_.attach(in_.take_entity(), parent); });
    }

    std::size_t take_count() { return in_.take_number(max_section_rows, "the size of a section"); }

    template <class Step>
    void repeat(Step step) {
        for (std::size_t left = take_count(); left != 0; --left) {
            step();
        }
    }

    void each_id(void (StateWriter::*verb)(Entity)) {
        loader_.write(
            [&](StateWriter& writer) { repeat([&] { (writer.*verb)(in_.take_entity()); }); });
    }

    std::size_t take_entry() {
        const std::uint64_t entry = in_.take_number();
        if (entry >= loader_.entry_count()) {
            refuse_corrupt("it uses a component that it does not describe");
        }
        return static_cast<std::size_t>(entry);
    }

    // They last until the next section, or the next call for this entry.
    const void* take_values(std::size_t entry, std::size_t count) {
        const Type& type = loader_.reading_type(entry);
        if (is_fieldless(type)) {
            return nullptr;
        }
        const Codec& codec = codecs_[type];
        in_.expect(count, codec.least_size());
        Buffer& buffer = buffers_[entry];
        if (count > buffer.charged) {
            loader_.budget.charge(count - std::exchange(buffer.charged, count), type.size());
        }
        if (codec.is_verbatim()) {
            return in_.take(count * type.size());
        }
        if (!buffer.values || buffer.values->size() < count) {
            buffer.values.emplace(type, count);
        }
        codec.read(in_, loader_.budget, static_cast<std::byte*>(buffer.values->data()), count);
        return buffer.values->data();
    }

    void read_rows(Section section) {
        ids_.resize(take_count());
        in_.take_into(ids_.data(), ids_.size() * sizeof(Entity));
        columns_.clear();
        disabled_.clear();
        for (std::size_t left = in_.take_number(limits::components_per_entity, "a row's width");
             left != 0; --left) {
            const std::size_t entry = take_entry();
            if (!columns_.empty() && entry <= columns_.back().entry) {
                refuse_corrupt("its columns are out of order");
            }
            columns_.push_back({entry, take_values(entry, ids_.size())});
            disabled_.push_back(in_.take_number(1, "a flag") != 0 ? in_.take((ids_.size() + 7) / 8)
                                                                  : nullptr);
        }
        if (section == Section::rows) {
            loader_.append(ids_, columns_);
        }
        for (std::size_t at = 0; at != columns_.size(); ++at) {
            if (section == Section::values) {
                loader_.set(ids_, columns_[at]);
            }
            for (std::size_t row = 0; disabled_[at] != nullptr && row != ids_.size(); ++row) {
                if ((std::to_integer<unsigned>(disabled_[at][row / 8]) >> row % 8 & 1U) != 0) {
                    loader_.disable(ids_[row], columns_[at].entry);
                }
            }
        }
    }

    void read_table_order() {
        const std::size_t count = in_.take_number(in_.left(), "the number of tables");
        loader_.budget.charge(count, sizeof(std::vector<std::size_t>));
        std::vector<std::vector<std::size_t>> tables(count);
        for (std::vector<std::size_t>& entries : tables) {
            in_.release();
            const std::size_t width =
                in_.take_number(limits::components_per_entity, "a row's width");
            loader_.budget.charge(width, sizeof(std::size_t));
            entries.resize(width);
            std::ranges::generate(entries, [this] { return take_entry(); });
        }
        loader_.order_tables(tables);
    }

    void read_pairs(Section section) {
        const std::size_t entry = take_entry();
        repeat([&] {
            const Entity source = in_.take_entity();
            const Entity target = in_.take_entity();
            if (section == Section::pairs) {
                loader_.relate(source, entry, target, take_values(entry, 1));
            } else {
                loader_.unrelate(source, entry, target);
            }
        });
    }

    void read_places() {
        const bool is_sparse = in_.take_number(1, "a flag") != 0;
        const std::optional<std::size_t> entry =
            is_sparse ? std::optional(take_entry()) : std::nullopt;
        repeat([&] {
            const Entity entity = in_.take_entity();
            loader_.move_to_row(entity, in_.take_number(limits::entities, "a row"), entry);
        });
    }

    struct Buffer {
        std::optional<ValueArray> values;
        std::size_t charged = 0;
    };

    FrameReader& in_;
    Loader& loader_;
    Codecs codecs_;
    std::vector<Buffer> buffers_; // By entry.
    std::vector<Entity> ids_;
    std::vector<Loader::Column> columns_;
    std::vector<const std::byte*> disabled_;
    bool has_ordered_ = false;
    bool has_attached_ = false;
    bool has_schedules_ = false;
};

// A file has an id for each slot that it adds.
void read_slots(FrameReader& in, Loader& loader, std::uint64_t existing) {
    const std::uint64_t slots = in.take_number();
    in.expect(slots - std::min(slots, existing), sizeof(Entity));
    loader.reserve_slots(slots);
}

bool has_hash(Loader& loader, std::uint64_t wanted) {
    std::uint64_t hash = 0;
    loader.write([&hash](StateWriter& writer) {
        try {
            hash = writer.hash();
        } catch (const Error& error) {
            refuse(error.code(), error.what());
        }
    });
    return hash == wanted;
}

} // namespace

void read_binary(Input& input, Loader& loader, const Progress& progress) {
    FrameReader in(input, FileKind::save, progress);
    loader.report.version = in.version();
    loader.report.is_compressed = in.is_compressed();
    read_slots(in, loader, 0);
    SectionReader(in, loader).read_all(Section::resource);
    loader.put_schedules();
    if (progress) {
        progress(1);
    }
}

void read_delta(Input& input, Loader& loader, DeltaCheck verify) {
    const Progress none;
    FrameReader in(input, FileKind::delta, none);
    const std::uint64_t before = in.take_word();
    const std::uint64_t after = in.take_word();
    if (verify == DeltaCheck::hashes && !has_hash(loader, before)) {
        refuse(Errc::wrong_base, "the world is not in the state that it starts from. Apply the "
                                 "deltas in their order, or load a whole save.");
    }
    read_slots(in, loader, loader.old_slots());
    SectionReader(in, loader).read_all(Section::schedules);
    if (verify == DeltaCheck::hashes && !has_hash(loader, after)) {
        refuse(Errc::incompatible,
               "the world would not get the sender's state hash. Their components must agree in "
               "name, fields and storage; otherwise apply it with DeltaCheck::changes.");
    }
}

} // namespace varve::detail::io
