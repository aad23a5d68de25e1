#include "query/listing.hpp"

#include <algorithm>
#include <numeric>

#include "base/bytes.hpp"

namespace varve::detail {

Listing::Key Listing::Key::of(const LinkedStore& store, const Plan& plan, const TableSource& tables,
                              bool by_depth) noexcept {
    Key key{store.plan_epoch, store.address_epoch, by_depth ? store.links.tree.version : 0,
            by_depth};
    tables.for_each(plan, [&key](const Table& table) {
        key.versions += table.version();
        return true;
    });
    for (const PlanTerm& term : plan.terms) {
        const Component* const component = term.component;
        if (component == nullptr) {
            continue;
        }
        if (term.is_pair()) {
            key.versions += component->relation != nullptr ? component->relation->version : 0;
            continue;
        }
        key.versions += component->toggles;
        key.versions += term.use == Use::from_parent ? store.links.tree.version : 0;
        if (component->on_instantiate == OnInstantiate::share && store.links.is_a() != nullptr) {
            key.versions += store.links.is_a()->version;
        }
        if (term.linked || component->set != nullptr) {
            for (const Table* table : component->tables) {
                key.versions += table->version();
            }
        }
    }
    return key;
}

void Listing::fill(RunBuffer& buffer, const Runs& runs, std::size_t fields) {
    fields_ = fields;
    written_.clear();
    for (size_ = 0; refill(buffer, runs); size_ += runs.size) {
        make_room_for(size_ + runs.size);
        std::copy_n(runs.entities, runs.size, entities_.data() + size_);
        std::copy_n(runs.columns, runs.size * fields, columns_.data() + size_ * fields);
    }
}

void Listing::fill(RunBuffer& buffer, const Runs& runs, std::size_t fields,
                   std::span<const std::uint32_t> depths) {
    fields_ = fields;
    size_ = depths.size();
    written_.clear();
    make_room_for(size_);
    level_ends.assign(depths.empty() ? 0 : std::ranges::max(depths) + std::size_t{1}, 0);
    for (const std::uint32_t depth : depths) {
        ++level_ends[depth];
    }
    std::exclusive_scan(level_ends.begin(), level_ends.end(), level_ends.begin(), 0U);

    const std::uint32_t* depth = depths.data();
    std::uint32_t* const next_rows = level_ends.data();
    const Entity** const entities = entities_.data();
    void** const columns = columns_.data();
    while (refill(buffer, runs)) {
        const std::span<const Entity* const> found(runs.entities, runs.size);
        void* const* const values = runs.columns;
        const auto scatter = [=](auto copy) {
            for (std::size_t at = 0; at != found.size(); ++at) {
                const std::size_t row = next_rows[depth[at]]++;
                entities[row] = found[at];
                copy(columns + row * fields, values + at * fields);
            }
        };
        if (fields != 0) {
            with_copier(fields * sizeof(void*), scatter);
        } else {
            scatter([](void*, const void*) {});
        }
        depth += found.size();
    }
}

void Listing::mark_written(bool shared) const noexcept {
    for (const RunBuffer::Written& written : written_) {
        RunBuffer::mark_dirty(written, shared);
    }
}

void Listing::deliver(Runs& runs, std::size_t first, std::size_t count) noexcept {
    runs.entities = entities_.data() + first;
    runs.columns = columns_.data() + first * fields_;
    runs.strides = nullptr;
    runs.size = narrow(count);
    runs.single_rows = true;
    runs.far_apart = false;
}

bool Listing::refill(RunBuffer& buffer, const Runs& runs) {
    buffer.refill_for_later(written_);
    return runs.size != 0;
}

void Listing::make_room_for(std::size_t rows) {
    make_room(entities_, rows);
    make_room(columns_, rows * fields_);
    grow_to(entities_, rows);
    grow_to(columns_, rows * fields_);
}

} // namespace varve::detail
