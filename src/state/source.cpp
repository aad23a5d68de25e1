#include "state/source.hpp"

#include <algorithm>

#include "history/tracker.hpp"
#include "world/change_cursors.hpp"

namespace varve::detail {
namespace {

class WorldSource final : public StateSource {
public:
    WorldSource(const World& world, WorldState& state)
        : StateSource(world.hierarchy(), world.names(), world.relations()),
          world_(world),
          state_(state),
          still_(state.phase, Phase::building) {
        list_unseen_rows(state);
        bury_dropped_ids(state);
        links = &state.links;
        live = state.index.live();
        high_water = std::min<std::size_t>(state.index.high_water(),
                                           std::size_t{state.entities.page_count} * page_rows);
        node_count = state.links.tree.nodes.size();
        name_count = state.links.names.places.size();
        std::ranges::for_each(state.tables.ordered(), [this](Table* table) { add(*table); });
        for (const Component* component : state.registry.sparse()) {
            if (!component->transient) {
                add(component->set->table);
            }
        }
        add_resources();
    }

    [[nodiscard]] Record record(std::uint32_t slot) const noexcept override {
        return slot < high_water ? state_.entities[slot] : Record{};
    }

    [[nodiscard]] std::vector<ComponentId> component_ids() const override {
        return world_.component_ids();
    }

    [[nodiscard]] Type type(ComponentId id) const override {
        const Component& component = state_.registry.at(id);
        return {world_.info(id), component.origin, component.named};
    }

    [[nodiscard]] ComponentId find(const TypeInfo* type, std::string_view name) const override {
        const Component* const found =
            type != nullptr ? state_.registry.find(*type) : state_.registry.find(name);
        return found != nullptr ? found->public_id : ComponentId{};
    }

    [[nodiscard]] Block block(std::size_t table, std::size_t strip,
                              std::uint32_t row) const noexcept override {
        const Row at = tables_[table]->locate(row);
        const Cells cells =
            strip == 0 ? Cells::of_entities(*at.page) : Cells::of_column(*at.page, strip - 1);
        return {cells, at.index,
                cells.disabled != nullptr ? cells.disabled[at.index / block_rows] : 0};
    }

private:
    void add(const Table& table) {
        tables_.push_back(&table);
        tables.push_back({{}, table.size(), table.sparse});
        for (const Column& column : table.columns) {
            tables.back().components.push_back(column.component->public_id);
        }
    }

    void add_resources() {
        const std::span<const Resources::Entry> all = state_.resources.entries();
        std::vector<Resources::Entry> entries(all.begin(), all.end());
        std::ranges::sort(entries, {}, &Resources::Entry::birth);
        for (const Resources::Entry& entry : entries) {
            const Component* const component = state_.registry.find(*entry.type);
            if (entry.value != nullptr && (component == nullptr || !component->transient)) {
                resources.push_back({component != nullptr ? component->type.name : entry.type->name,
                                     StateAccess::wrap(*entry.type), entry.value});
            }
        }
    }

    const World& world_;
    const WorldState& state_;
    Scoped<Phase> still_;
    std::vector<const Table*> tables_;
};

class SnapshotSource final : public StateSource {
public:
    explicit SnapshotSource(const Snapshot& snapshot)
        : StateSource(snapshot.hierarchy(), snapshot.names(), snapshot.relations()),
          snapshot_(snapshot),
          image_(SnapshotAccess::image(snapshot)),
          layout_(*image_.layout) {
        links = &image_.links;
        live = image_.live;
        high_water = image_.high_water;
        node_count = image_.links.nodes.size();
        name_count = image_.links.places.size();
        for (const Layout::TableShape& shape : layout_.shapes) {
            tables.push_back({{}, image_.size_of(shape), tables.size() >= layout_.tables().size()});
            for (const std::uint32_t type : shape.types) {
                tables.back().components.push_back(layout_.types[type].id);
            }
        }
        for (const Image::Resource& resource : image_.resources) {
            resources.push_back({image_.name_of(resource), StateAccess::wrap(*resource.type),
                                 resource.value->block(0)});
        }
    }

    [[nodiscard]] Record record(std::uint32_t slot) const noexcept override {
        return Image::record(image_.index, slot);
    }

    [[nodiscard]] std::vector<ComponentId> component_ids() const override {
        return snapshot_.component_ids();
    }

    [[nodiscard]] Type type(ComponentId id) const override {
        ComponentInfo info = snapshot_.info(id);
        const Layout::Type& type = layout_.types[id.index()];
        return {std::move(info), type.origin != nullptr ? type.origin : &type.info, type.named};
    }

    [[nodiscard]] ComponentId find(const TypeInfo* type, std::string_view name) const override {
        const std::uint32_t found = type != nullptr ? layout_.find(*type) : layout_.find(name);
        return found != Layout::none ? layout_.types[found].id : ComponentId{};
    }

    [[nodiscard]] Block block(std::size_t table, std::size_t strip,
                              std::uint32_t row) const noexcept override {
        const Layout::TableShape& shape = layout_.shapes[table];
        const std::uint32_t id = page_id(shape, row);
        const PageImage& page = *image_.pages[id];
        const std::uint32_t at = row - layout_.pages[id].first_row;
        const std::uint32_t block = at / block_rows;
        const TypeInfo& type =
            strip == 0 ? type_info<Entity> : layout_.types[shape.types[strip - 1]].info;
        return {{&type, const_cast<std::byte*>(page.strips[strip]->block(block)), type.size,
                 rows_in_block(page.rows, block)},
                at % block_rows,
                page.strips[strip]->disabled(block)};
    }

    [[nodiscard]] std::pair<const PageImage*, std::size_t>
    page(std::size_t table, std::uint32_t row) const noexcept override {
        const std::uint32_t id = page_id(layout_.shapes[table], row);
        return {image_.pages[id].get(), layout_.pages[id].first_row + image_.pages[id]->rows - row};
    }

private:
    [[nodiscard]] std::uint32_t page_id(const Layout::TableShape& shape,
                                        std::uint32_t row) const noexcept {
        return std::ranges::upper_bound(shape.pages, row, {}, [this](std::uint32_t page) {
            return layout_.pages[page].first_row;
        })[-1];
    }

    const Snapshot snapshot_;
    const Image& image_;
    const Layout& layout_;
};

} // namespace

std::unique_ptr<const StateSource> StateSource::of(const World& world) {
    WorldState& state = WorldAccess::state(world);
    check_at_rest(state, "read the world's state");
    return std::make_unique<WorldSource>(world, state);
}

std::unique_ptr<const StateSource> StateSource::of(const Snapshot& snapshot) {
    return std::make_unique<SnapshotSource>(snapshot);
}

} // namespace varve::detail
