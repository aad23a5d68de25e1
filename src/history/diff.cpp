#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include <varve/scan.hpp>
#include <varve/state.hpp>

#include "history/image.hpp"
#include "history/link_diff.hpp"
#include "history/value_hasher.hpp"

namespace varve::detail {
namespace {

using Kind = Difference::Kind;

bool are_alike(const TypeInfo& left, const TypeInfo& right) {
    return left.size == right.size && (left.size == 0 || schema_of(left) == schema_of(right)) &&
           (left.lifecycle.hash == nullptr) == (right.lifecycle.hash == nullptr) &&
           (left.lifecycle.hash == nullptr || left.hash == right.hash);
}

// Calls `visit(slot, was, is)` for each slot that differs in its id, or in whether that is alive.
template <class Visit>
void for_each_changed_slot(const RecordStrips& before, const RecordStrips& after, Visit visit) {
    for (std::uint32_t page = 0; page < std::max(before.size(), after.size()); ++page) {
        const Word blocks = Strip::differences(find_in(before, page), find_in(after, page));
        for_each_row(blocks, page_rows, [&](std::uint32_t row) {
            const std::uint32_t slot = page * page_rows + row;
            const Record was = Image::record(before, slot);
            const Record is = Image::record(after, slot);
            if (was.generation != is.generation || !was.location != !is.location) {
                visit(slot, was, is);
            }
        });
    }
}

class Differ {
public:
    Differ(const Image& before, const Image& after) : images_{&before, &after} { pair_types(); }

    Diff run_part(std::size_t first, std::size_t count) {
        first_slot_ = first;
        slot_count_ = count;
        compare_slots();
        for (const std::size_t side : {0U, 1U}) {
            find_suspects(side);
        }
        std::ranges::sort(suspects_);
        suspects_.erase(std::ranges::unique(suspects_).begin(), suspects_.end());
        for (const Suspect& suspect : suspects_) {
            compare_component(suspect);
        }
        std::ranges::sort(diff_.components, {}, [](const Difference& difference) {
            return std::tuple(difference.entity.index(), std::string_view(difference.component),
                              difference.kind);
        });
        compare_resources();
        return std::move(diff_);
    }

    Diff run() {
        Diff all = run_part(0, limits::entities);
        all.links = compare_links();
        const auto restructures = [](const Difference& d) {
            return d.kind == Kind::added || d.kind == Kind::removed;
        };
        all.reordered = all.added.empty() && all.removed.empty() &&
                        std::ranges::none_of(all.components, restructures) && orders_differ();
        return all;
    }

    void go_by_fields() {
        for (Pair& pair : pairs_) {
            pair.hasher = pair.hasher.by_fields();
        }
    }

    [[nodiscard]] std::vector<LinkDifference> compare_links() const {
        const LinkImage& before = images_[0]->links;
        const LinkImage& after = images_[1]->links;
        LinkDiffer links(before, after);
        links.compare_tree();
        links.compare_names();
        for (const Pair& type : pairs_) {
            links.compare_pairs(before.relation_or_empty(type.types[0]),
                                after.relation_or_empty(type.types[1]), type.hasher, type.alike);
        }
        return links.finish();
    }

private:
    // One component, as each side numbers it.
    struct Pair {
        std::uint32_t types[2] = {Layout::none, Layout::none};
        const TypeInfo* info = nullptr;
        ValueHasher hasher;
        bool alike = true;
    };

    struct Suspect {
        Entity entity;
        std::uint32_t pair;

        auto operator<=>(const Suspect&) const = default;
    };

    // Namesakes within a world pair up in their order of registration.
    void pair_types() {
        std::multimap<std::string_view, std::uint32_t> unpaired;
        for (const std::size_t side : {0U, 1U}) {
            for (const Layout::Type& type : images_[side]->layout->types) {
                const auto match = unpaired.lower_bound(type.info.name);
                std::uint32_t pair = narrow(pairs_.size());
                if (side == 1 && match != unpaired.end() && match->first == type.info.name) {
                    pair = unpaired.extract(match).mapped();
                    pairs_[pair].alike = are_alike(*pairs_[pair].info, type.info);
                } else {
                    pairs_.push_back({.info = &type.info,
                                      .hasher = {type.info, std::pmr::new_delete_resource()}});
                }
                if (side == 0) {
                    unpaired.emplace(type.info.name, pair);
                }
                pairs_[pair].types[side] = narrow(pair_of_[side].size());
                pair_of_[side].push_back(pair);
            }
        }
    }

    [[nodiscard]] bool covers(std::uint32_t slot) const noexcept {
        return slot >= first_slot_ && slot - first_slot_ < slot_count_;
    }

    void compare_slots() {
        for_each_changed_slot(images_[0]->index, images_[1]->index,
                              [&](std::uint32_t slot, Record was, Record is) {
                                  if (!covers(slot)) {
                                      return;
                                  }
                                  if (was.location) {
                                      diff_.removed.push_back(entity_at(slot, was.generation));
                                  }
                                  if (is.location) {
                                      diff_.added.push_back(entity_at(slot, is.generation));
                                  }
                                  diff_.free_ids_differ |= !was.location && !is.location;
                              });
    }

    // The other side's page of this id, if it is of a table with the same components.
    [[nodiscard]] const PageImage* counterpart(std::size_t side, std::uint32_t id) const noexcept {
        const Image& other = *images_[1 - side];
        const PageImage* const page = find_in(other.pages, id);
        const auto same = [&](std::uint32_t ours, std::uint32_t theirs) {
            return pair_of_[side][ours] == pair_of_[1 - side][theirs];
        };
        return page != nullptr && std::ranges::equal(images_[side]->layout->pages[id].table->types,
                                                     other.layout->pages[id].table->types, same)
                   ? page
                   : nullptr;
    }

    // Lists every value of one side that is in a block which the other does not share.
    void find_suspects(std::size_t side) {
        const Image& image = *images_[side];
        for (std::uint32_t id = 0; id < image.pages.size(); ++id) {
            const PageImage* const page = image.pages[id].get();
            if (page == nullptr || page == find_in(images_[1 - side]->pages, id)) {
                continue;
            }
            const PageImage* const other = counterpart(side, id);
            const auto differences = [&](std::size_t strip) {
                return other != nullptr ? Strip::differences(page->strips[strip].get(),
                                                             other->strips[strip].get())
                                        : all_bits;
            };
            const std::span<const std::uint32_t> types = image.layout->pages[id].table->types;
            for (std::size_t column = 0; column < types.size(); ++column) {
                for_each_row(
                    differences(0) | differences(column + 1), page->rows, [&](std::uint32_t row) {
                        const Entity entity = page->entities(row / block_rows)[row % block_rows];
                        if (covers(entity.index()) &&
                            Image::locate(images_[1 - side]->index, entity)) {
                            suspects_.push_back({entity, pair_of_[side][types[column]]});
                        }
                    });
            }
        }
    }

    void compare_component(const Suspect& suspect) {
        const Pair& pair = pairs_[suspect.pair];
        const Found was = images_[0]->find(suspect.entity, pair.types[0]);
        const Found is = images_[1]->find(suspect.entity, pair.types[1]);
        const auto report = [&](Kind kind) {
            diff_.components.push_back({suspect.entity, std::string(pair.info->name), kind});
        };
        if (was.value == nullptr || is.value == nullptr) {
            report(was.value == nullptr ? Kind::added : Kind::removed);
            return;
        }
        if (const std::optional<Kind> kind =
                compare_values(pair.hasher, pair.alike, was.value, is.value)) {
            report(*kind);
        }
        if (was.disabled != is.disabled) {
            report(is.disabled ? Kind::disabled : Kind::enabled);
        }
    }

    void compare_resources() {
        std::multimap<std::string_view, const Image::Resource*> gone;
        for (const Image::Resource& resource : images_[0]->resources) {
            gone.emplace(images_[0]->name_of(resource), &resource);
        }
        for (const Image::Resource& is : images_[1]->resources) {
            const std::string_view name = images_[1]->name_of(is);
            std::optional<Kind> kind = Kind::added;
            if (const auto match = gone.lower_bound(name);
                match != gone.end() && match->first == name) {
                const Image::Resource& was = *gone.extract(match).mapped();
                kind = compare_values({*was.type, std::pmr::new_delete_resource()},
                                      are_alike(*was.type, *is.type), was.value->block(0),
                                      is.value->block(0));
            }
            if (kind) {
                diff_.resources.push_back({{}, std::string(name), *kind});
            }
        }
        for (const auto& [name, resource] : gone) {
            diff_.resources.push_back({{}, std::string(name), Kind::removed});
        }
        std::ranges::sort(diff_.resources, {}, [](const Difference& difference) {
            return std::tuple(std::string_view(difference.component), difference.kind);
        });
    }

    // Given that both sides have the same entities with the same components.
    [[nodiscard]] bool orders_differ() const {
        const Image& before = *images_[0];
        const Image& after = *images_[1];
        const Layout::TableShape* previous = nullptr;
        for (const Layout::TableShape& table : before.layout->shapes) {
            if (before.size_of(table) == 0) {
                continue;
            }
            const bool is_set = &table >= before.layout->sets().data();
            const std::uint32_t set =
                is_set ? after.layout->types[pairs_[pair_of_[0][table.types[0]]].types[1]].set : 0;
            if (set == Layout::none) {
                return true;
            }
            const RecordStrips& records = is_set ? after.sets[set] : after.index;
            const Location first =
                Image::locate(records, *before.pages[table.pages[0]]->entities(0));
            const Layout::TableShape* const theirs = after.layout->pages[first.page()].table;
            if (rows_differ(table, records) ||
                (!is_set && previous != nullptr && theirs <= previous)) {
                return true;
            }
            previous = theirs;
        }
        return false;
    }

    [[nodiscard]] bool rows_differ(const Layout::TableShape& table,
                                   const RecordStrips& records) const noexcept {
        const Image& after = *images_[1];
        bool differ = false;
        for (const std::uint32_t id : table.pages) {
            const PageImage* const page = images_[0]->pages[id].get();
            if (page == nullptr) {
                break;
            }
            const PageImage* const other = find_in(after.pages, id);
            const Word blocks = Strip::differences(
                page->strips[0].get(), other != nullptr ? other->strips[0].get() : nullptr);
            for_each_row(blocks, page->rows, [&](std::uint32_t row) {
                const Location at =
                    Image::locate(records, page->entities(row / block_rows)[row % block_rows]);
                differ |= after.layout->pages[at.page()].first_row + at.row() !=
                          images_[0]->layout->pages[id].first_row + row;
            });
        }
        return differ;
    }

    const Image* images_[2];
    std::size_t first_slot_ = 0;
    std::size_t slot_count_ = 0;
    std::vector<Pair> pairs_;
    std::vector<std::uint32_t> pair_of_[2];
    std::vector<Suspect> suspects_;
    Diff diff_;
};

std::string line_for(const LinkDifference& link) {
    constexpr const char* words[] = {
        "parent changed",   "children reordered", "name changed",     "added", "removed", "changed",
        "may have changed", "targets reordered",  "sources reordered"};
    std::string text = to_string(link.entity) + ": ";
    text += link.relation.empty() ? "" : link.relation + ' ';
    text += link.target ? "pair with " + to_string(link.target) + ' ' : "";
    return text + words[static_cast<int>(link.kind)] + '\n';
}

} // namespace
} // namespace varve::detail

namespace varve {

Diff diff(const Snapshot& before, const Snapshot& after) {
    using detail::SnapshotAccess;
    return detail::Differ(SnapshotAccess::image(before), SnapshotAccess::image(after)).run();
}

Diff diff_part(const Snapshot& before, const Snapshot& after, std::size_t first,
               std::size_t count) {
    using detail::SnapshotAccess;
    return detail::Differ(SnapshotAccess::image(before), SnapshotAccess::image(after))
        .run_part(first, count);
}

std::vector<std::uint32_t> diff_slots(const Snapshot& before, const Snapshot& after) {
    using detail::SnapshotAccess;
    std::vector<std::uint32_t> slots;
    detail::for_each_changed_slot(
        SnapshotAccess::image(before).index, SnapshotAccess::image(after).index,
        [&slots](std::uint32_t slot, detail::Record, detail::Record) { slots.push_back(slot); });
    return slots;
}

std::vector<LinkDifference> diff_links(const Snapshot& before, const Snapshot& after) {
    using detail::SnapshotAccess;
    detail::Differ differ(SnapshotAccess::image(before), SnapshotAccess::image(after));
    differ.go_by_fields();
    return differ.compare_links();
}

std::string to_string(const Diff& diff) {
    constexpr const char* verbs[] = {"added",   "removed",  "changed",
                                     "enabled", "disabled", "may have changed"};
    std::string text;
    for (const Entity entity : diff.added) {
        text += to_string(entity) + ": added\n";
    }
    for (const Entity entity : diff.removed) {
        text += to_string(entity) + ": removed\n";
    }
    for (const auto* differences : {&diff.components, &diff.resources}) {
        for (const Difference& difference : *differences) {
            text += difference.entity ? to_string(difference.entity) : "resource";
            text +=
                ": " + difference.component + ' ' + verbs[static_cast<int>(difference.kind)] + '\n';
        }
    }
    for (const LinkDifference& link : diff.links) {
        text += detail::line_for(link);
    }
    text += diff.reordered ? "the order of rows differs\n" : "";
    text += diff.free_ids_differ ? "the free ids differ\n" : "";
    return text;
}

} // namespace varve
