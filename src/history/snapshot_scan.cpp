// Querying a snapshot, a block at a time and in the order that its world would have.
#include "history/snapshot_scan.hpp"

#include <algorithm>
#include <tuple>

#include "history/image.hpp"
#include "query/ancestry.hpp"
#include "query/plan.hpp"

namespace varve::detail {
namespace {

class ImageScan {
public:
    using Visit = void (*)(void* callback, const Runs& runs);

    ImageScan(const Image& image, std::span<const TermSpec> specs)
        : image_(image), layout_(*image.layout) {
        for (const TermSpec& spec : specs) {
            add_asked(layout_.find(*spec.type), spec.use, spec.clause);
        }
        add_hidden();
    }

    ImageScan(const Image& image, std::span<const Term> terms, const bool& stop)
        : image_(image), layout_(*image.layout), stop_(&stop) {
        for (const Term& term : terms) {
            add_asked(layout_.find(term.component), term.use, term.clause);
        }
        add_hidden();
    }

    std::size_t run(void* callback, Visit visit) {
        callback_ = callback;
        visit_ = visit;
        const Layout::TableShape* const driver = choose_driver();
        in_set_ = driver != nullptr;
        for (const Layout::TableShape& table : in_set_ ? std::span(driver, 1) : layout_.tables()) {
            scan_table(table);
        }
        return count_;
    }

private:
    struct ImageTerm {
        PlanTerm role;
        std::uint32_t type = Layout::none;
        std::uint32_t set = Layout::none;
        std::size_t size = 0;
        std::uint32_t strip = 0; // In the table being scanned, or zero.
        Word present = 0;        // In the block being scanned.
        const std::byte* block = nullptr;
        NearestAncestors ancestors{};
    };

    void add_asked(std::uint32_t type, Use use, std::uint8_t clause) {
        PlanTerm role{.use = use, .clause = clause};
        role.linked = role.is_pair() || role.use == Use::from_parent || layout_.is_shared(type);
        add_term(type, role);
    }

    void add_hidden() {
        for (const TypeInfo* hidden : {&type_info<Disabled>, &type_info<Prefab>}) {
            const std::uint32_t type = layout_.find(*hidden);
            const auto names_it = [type](const ImageTerm& term) {
                return term.type == type && !term.role.is_pair();
            };
            if (type != Layout::none && std::ranges::none_of(terms_, names_it)) {
                add_term(type, {.use = Use::without});
            }
        }
        values_.resize(terms_.size() * block_rows);
    }

    void add_term(std::uint32_t type, const PlanTerm& role) {
        ImageTerm& term = terms_.emplace_back(ImageTerm{role, type});
        if (type != Layout::none) {
            term.set = role.linked ? Layout::none : layout_.types[type].set;
            term.size = layout_.types[type].info.size;
        }
    }

    [[nodiscard]] const Layout::TableShape* choose_driver() const noexcept {
        const ImageTerm* smallest = nullptr;
        std::uint32_t fewest = 0;
        bool needs_table = false;
        bool has_any_of = false;
        for (const ImageTerm& term : terms_) {
            has_any_of = has_any_of || term.role.use == Use::any_of;
            if (term.role.is_required() && term.set == Layout::none) {
                needs_table = true;
            } else if (term.role.is_required()) {
                // Of sets that tie, the world prefers a field, and then the earlier term.
                const std::uint32_t size = image_.size_of(layout_.sets()[term.set]);
                if (smallest == nullptr || std::tuple(size, !term.role.is_field()) <
                                               std::tuple(fewest, !smallest->role.is_field())) {
                    smallest = &term;
                    fewest = size;
                }
            }
        }
        if (smallest == nullptr ||
            (needs_table && !has_any_of && rows_in_plain_matches() <= fewest)) {
            return nullptr;
        }
        return &layout_.sets()[smallest->set];
    }

    [[nodiscard]] std::size_t rows_in_plain_matches() const noexcept {
        std::size_t rows = 0;
        for (const Layout::TableShape& table : layout_.tables()) {
            const bool matches = std::ranges::all_of(terms_, [&table](const ImageTerm& term) {
                if (term.set != Layout::none) {
                    return true;
                }
                return table.strip_of(term.type) != 0 ? term.role.use != Use::without
                                                      : !term.role.is_required();
            });
            rows += matches ? image_.size_of(table) : 0;
        }
        return rows;
    }

    [[nodiscard]] bool is_elsewhere(const ImageTerm& term) const noexcept {
        return term.strip == 0 && (in_set_ || term.set != Layout::none || term.role.linked);
    }

    void scan_table(const Layout::TableShape& table) {
        for (ImageTerm& term : terms_) {
            const bool is_own = !term.role.is_pair() && term.role.use != Use::from_parent;
            term.strip = is_own ? table.strip_of(term.type) : 0;
            if (term.role.is_required() && term.strip == 0 && !is_elsewhere(term)) {
                return;
            }
        }
        for (const std::uint32_t id : table.pages) {
            const PageImage* const page = image_.pages[id].get();
            for (std::uint32_t block = 0; page != nullptr && block < blocks_for(page->rows);
                 ++block) {
                if (stop_ != nullptr && *stop_) {
                    return;
                }
                const Word matches = match_block(*page, block);
                count_ += count_bits(matches);
                if (visit_ != nullptr && matches != 0) {
                    deliver(page->entities(block), matches);
                }
            }
        }
    }

    // A term on a relation finds the entity's first pair.
    [[nodiscard]] Found look_up(ImageTerm& term, Entity entity) const {
        if (term.role.use == Use::from_parent) {
            const auto lends = [&](Entity ancestor) {
                const Found found = image_.see(ancestor, term.type);
                return found && !found.disabled;
            };
            return image_.see(term.ancestors.find(image_.links, entity, lends), term.type);
        }
        if (!term.role.is_pair()) {
            return term.role.linked ? image_.see(entity, term.type)
                                    : image_.find(entity, term.type);
        }
        const RelationImage& relation = image_.links.relation_or_empty(term.type);
        const std::uint32_t number = relation.first(link_to(entity), source_side);
        return {number != 0 ? relation.value(number) : nullptr};
    }

    Word match_block(const PageImage& page, std::uint32_t block) {
        Verdict verdict(low_bits(rows_in_block(page.rows, block)));
        const void** values = values_.data();
        for (ImageTerm& term : terms_) {
            const bool heeds_toggles = term.role.use != Use::present;
            term.present = 0;
            if (term.strip != 0) {
                term.block = page.strips[term.strip]->block(block);
                term.present = heeds_toggles ? ~page.strips[term.strip]->disabled(block) : all_bits;
            } else if (is_elsewhere(term)) {
                for_each_bit(verdict.candidates(), [&](std::uint32_t row) {
                    const Found found = look_up(term, page.entities(block)[row]);
                    values[row] = found.value;
                    term.present |=
                        Word{found.value != nullptr && !(heeds_toggles && found.disabled)} << row;
                });
            }
            verdict.add(term.role, term.present);
            values += block_rows;
        }
        return verdict.finish();
    }

    void deliver(const Entity* entities, Word matches) {
        const Entity* firsts[block_rows];
        std::uint32_t counts[block_rows];
        Runs runs{.entities = firsts, .counts = counts, .vectorise = image_.vectorise};
        runs.single_rows = std::ranges::any_of(terms_, [matches](const ImageTerm& term) {
            const Word present = term.present & matches;
            return term.role.is_field() && present != 0 && (term.strip == 0 || present != matches);
        });
        columns_.clear();
        const auto add = [&](std::uint32_t row, std::uint32_t count) {
            firsts[runs.size] = entities + row;
            counts[runs.size++] = count;
            for (std::size_t index = 0; index < terms_.size(); ++index) {
                if (const ImageTerm& term = terms_[index]; term.role.is_field()) {
                    const void* const value = term.strip != 0 ? term.block + row * term.size
                                                              : values_[index * block_rows + row];
                    columns_.push_back((term.present & bit(row)) != 0 ? const_cast<void*>(value)
                                                                      : nullptr);
                }
            }
        };
        if (runs.single_rows) {
            for_each_bit(matches, [&](std::uint32_t row) { add(row, 1); });
        } else {
            for_each_run(matches, add);
        }
        runs.columns = columns_.data();
        visit_(callback_, runs);
    }

    const Image& image_;
    const Layout& layout_;
    const bool* stop_ = nullptr;
    std::vector<ImageTerm> terms_;
    std::vector<const void*> values_; // For each term that is looked up, a block of values.
    std::vector<void*> columns_;
    bool in_set_ = false;
    void* callback_ = nullptr;
    Visit visit_ = nullptr;
    std::size_t count_ = 0;
};

} // namespace

std::size_t scan_by_id(const Snapshot& snapshot, std::span<const Term> terms, void* closure,
                       void (*visit)(void* closure, const Runs& runs), const bool& stop) {
    // The callback may destroy or reassign the snapshot.
    const Snapshot held = snapshot; // NOLINT(performance-unnecessary-copy-initialization)
    return ImageScan(SnapshotAccess::image(held), terms, stop).run(closure, visit);
}

} // namespace varve::detail

std::size_t varve::Snapshot::scan(std::span<const detail::TermSpec> terms, void* callback,
                                  Visit visit) const {
    // The callback may destroy or reassign this object.
    const Snapshot held = *this; // NOLINT(performance-unnecessary-copy-initialization)
    return detail::ImageScan(detail::SnapshotAccess::image(held), terms).run(callback, visit);
}
