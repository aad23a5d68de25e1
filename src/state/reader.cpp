#include <algorithm>
#include <bit>

#include "base/fail.hpp"
#include "state/pair_order.hpp"
#include "state/schedules.hpp"
#include "state/source.hpp"
#include "world/state.hpp"

namespace varve {
namespace detail {
namespace {

RowRun run_at(const StateSource& source, std::size_t table, std::size_t strip, std::size_t row) {
    if (table >= source.tables.size() || strip > source.tables[table].components.size() ||
        row >= source.tables[table].size) [[unlikely]] {
        fail(Errc::invalid_batch, "cannot read row ", row, " of table ", table,
             ": there is no such table, column or row. Stay within StateReader::tables.");
    }
    const auto [cells, at, disabled] = source.block(table, strip, narrow(row));
    const std::uint32_t size =
        cells.boxed ? 1 : std::min(cells.rows - at, block_rows - at % block_rows);
    return {cells.value(at), cells.stride, size, disabled >> (at % block_rows) & low_bits(size)};
}

const PairSource& pairs_of(const StateSource& source, ComponentId relation) {
    const PairSource* const pairs = source.links->pairs(relation);
    if (pairs == nullptr) {
        fail(Errc::invalid_component, source.type(relation).info.name,
             " is not a relation. Take one of StateReader::relation_ids.");
    }
    return *pairs;
}

template <class Accept>
std::vector<Entity> list_linked(const LinkSource& links, std::size_t end, std::size_t first,
                                std::size_t count, Accept accept) {
    std::vector<Entity> found;
    // A slot's link is one more than the slot.
    for (std::size_t slot = first;
         slot - first < count && slot < end - std::min<std::size_t>(end, 1); ++slot) {
        const Link link = narrow(slot + 1);
        if (accept(link)) {
            found.push_back(links.occupant(link));
        }
    }
    return found;
}

} // namespace
} // namespace detail

using detail::StateAccess;

bool ValueType::operator==(ValueType other) const {
    return type_ == other.type_ ||
           (type_->hash == other.type_->hash && detail::same_type(*type_, *other.type_));
}

ValueType value_type(const World& world, ComponentId id) {
    return StateAccess::wrap(detail::origin_of(detail::WorldAccess::state(world), id));
}

bool is_observed(const World& world, ComponentId id) {
    return detail::state_to_read(detail::WorldAccess::state(world), "use a component id")
        .registry.at(id)
        .observed;
}

ComponentId find_component(const World& world, ValueType type) {
    return type.is_native()
               ? detail::find_type(detail::WorldAccess::state(world), StateAccess::unwrap(type))
               : world.find_component(type.name());
}

StateReader::StateReader(const World& world) : source_(detail::StateSource::of(world)) {}

StateReader::StateReader(const Snapshot& snapshot) : source_(detail::StateSource::of(snapshot)) {}

StateReader::~StateReader() = default;

std::size_t StateReader::size() const noexcept {
    return source_->live;
}

std::size_t StateReader::slots() const noexcept {
    std::size_t count = source_->high_water;
    while (count != 0 && source_->record(detail::narrow(count - 1)).generation == 0) {
        --count;
    }
    return count;
}

Entity StateReader::occupant(std::uint32_t slot) const noexcept {
    return detail::entity_at(slot, source_->record(slot).generation);
}

bool StateReader::alive(Entity entity) const noexcept {
    return source_->links->link_if_alive(entity) != 0;
}

ComponentInfo StateReader::info(ComponentId id) const {
    return source_->type(id).info;
}

ValueType StateReader::type(ComponentId id) const {
    return StateAccess::wrap(*source_->type(id).origin);
}

bool StateReader::is_named(ComponentId id) const {
    return source_->type(id).named;
}

std::span<const StoredTable> StateReader::tables() const noexcept {
    return source_->tables;
}

std::span<const Entity> StateReader::entities(std::size_t table, std::size_t row) const {
    const RowRun run = detail::run_at(*source_, table, 0, row);
    return {reinterpret_cast<const Entity*>(run.values), run.size};
}

RowRun StateReader::values(std::size_t table, std::size_t column, std::size_t row) const {
    return detail::run_at(*source_, table, std::max(column, column + 1), row);
}

std::size_t StateReader::shared_rows(std::size_t table, std::size_t row, const StateReader& other,
                                     std::size_t other_table) const {
    const auto page_of = [row](const detail::StateSource& source, std::size_t at) {
        return at < source.tables.size() && row < source.tables[at].size
                   ? source.page(at, detail::narrow(row))
                   : std::pair<const detail::PageImage*, std::size_t>();
    };
    const auto [ours, left] = page_of(*source_, table);
    const auto [theirs, their_left] = page_of(*other.source_, other_table);
    if (ours == nullptr || theirs == nullptr || ours->strips.size() != theirs->strips.size() ||
        ours->rows - left != theirs->rows - their_left) {
        return 0;
    }
    const std::size_t at = ours->rows - left;
    detail::Word differing = 0;
    for (std::size_t strip = 0; ours != theirs && strip != ours->strips.size(); ++strip) {
        differing |=
            detail::Strip::differences(ours->strips[strip].get(), theirs->strips[strip].get());
    }
    const std::size_t block = at / detail::block_rows;
    const auto same = static_cast<std::size_t>(std::countr_zero(differing >> block));
    return same == 0 ? 0 : std::min({left, their_left, (block + same) * detail::block_rows - at});
}

std::vector<ComponentId> StateReader::component_ids() const {
    return source_->component_ids();
}

HierarchyView StateReader::hierarchy() const noexcept {
    return source_->hierarchy;
}

NamesView StateReader::names() const noexcept {
    return source_->names;
}

RelationsView StateReader::relations() const noexcept {
    return source_->relations;
}

std::vector<Entity> StateReader::parents(std::size_t first, std::size_t count) const {
    const detail::LinkSource& links = *source_->links;
    return detail::list_linked(
        links, source_->node_count, first, count,
        [&links](detail::Link link) { return links.node(link).children.first != 0; });
}

std::vector<Entity> StateReader::named(std::size_t first, std::size_t count) const {
    const detail::LinkSource& links = *source_->links;
    return detail::list_linked(links, source_->name_count, first, count,
                               [&links](detail::Link link) { return !links.name(link).empty(); });
}

std::vector<ComponentId> StateReader::relation_ids() const {
    std::vector<ComponentId> ids;
    for (const detail::PairSource* pairs : source_->links->all_pairs()) {
        ids.push_back(pairs->id);
    }
    return ids;
}

std::vector<std::uint32_t> StateReader::pairs(ComponentId relation) const {
    return detail::order_pairs(detail::pairs_of(*source_, relation));
}

std::vector<std::uint32_t> StateReader::pairs_from(ComponentId relation,
                                                   std::span<const StoredPair> first) const {
    std::vector<std::uint32_t> numbers;
    for (const StoredPair& pair : first) {
        numbers.push_back(find_pair(relation, pair.source, pair.target));
    }
    return detail::order_pairs_from(detail::pairs_of(*source_, relation), numbers);
}

std::uint32_t StateReader::find_pair(ComponentId relation, Entity source, Entity target) const {
    const detail::PairSource& pairs = detail::pairs_of(*source_, relation);
    return alive(source) && alive(target)
               ? pairs.find(detail::link_to(source), detail::link_to(target))
               : 0;
}

StoredPair StateReader::pair(ComponentId relation, std::uint32_t number) const {
    const detail::PairSource& pairs = detail::pairs_of(*source_, relation);
    if (number == 0 || number > pairs.size()) {
        detail::fail(Errc::invalid_link, pairs.name, " has no pair ", number,
                     ". Take a number from StateReader::pairs.");
    }
    const detail::Pair& found = pairs.pair(number);
    return {source_->links->occupant(found.ends[detail::source_side]),
            source_->links->occupant(found.ends[detail::target_side]), pairs.value(number)};
}

std::vector<StoredResource> StateReader::resources() const {
    std::vector<StoredResource> found = source_->resources;
    std::erase_if(found, [](const StoredResource& resource) {
        return detail::belongs_to_schedules(resource.type);
    });
    for (StoredResource& resource : found) {
        resource.component =
            source_->find(resource.type.is_native() ? &StateAccess::unwrap(resource.type) : nullptr,
                          resource.name);
    }
    return found;
}

} // namespace varve
