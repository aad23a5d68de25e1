// Lists of entities: the roots, one parent's children, or the matches of a search. Each stops at
// the end of its page.
#include <algorithm>

#include <varve/state.hpp>

#include "reads.hpp"
#include "values.hpp"

namespace varve::detail::inspector {

namespace {

// Matches an id, a slot, or part of the name of the entity, its prefab or one of its components.
class Search {
public:
    Search(const Snapshot& snapshot, const StateReader& state, std::string_view text)
        : snapshot_(snapshot),
          text_(lower_case(text)),
          id_(parse_entity(text)),
          slot_(parse_number<std::uint32_t>(text)) {
        for (const ComponentId id : state.component_ids()) {
            if (is_in(state.info(id).name)) {
                components_.push_back(id);
            }
        }
        for (const Entity entity : state.named()) {
            if (is_in(snapshot.names().get(entity))) {
                named_.push_back(entity);
            }
        }
        std::ranges::sort(named_);
        can_match_prefab_ = std::ranges::any_of(named_, [&](Entity entity) {
            return !snapshot.relations().sources<IsA>(entity).empty();
        });
    }

    [[nodiscard]] bool matches(Entity entity) const {
        return entity == id_ || entity.index() == slot_ ||
               std::ranges::binary_search(named_, entity) ||
               std::ranges::any_of(components_,
                                   [&](ComponentId id) { return snapshot_.has(entity, id); }) ||
               (can_match_prefab_ &&
                std::ranges::binary_search(named_, snapshot_.prefabs().prefab_of(entity)));
    }

private:
    [[nodiscard]] bool is_in(std::string_view name) const {
        return lower_case(name).find(text_) != std::string::npos;
    }

    const Snapshot& snapshot_;
    std::string text_;
    std::optional<Entity> id_;
    std::optional<std::uint32_t> slot_;
    std::vector<ComponentId> components_;
    std::vector<Entity> named_;
    bool can_match_prefab_ = false;
};

class Listing {
public:
    explicit Listing(Reading& reading)
        : reading_(reading), snapshot_(reading.snapshot()), pager_(reading.pager()) {}

    void add_children(Entity parent) {
        if (!snapshot_.alive(parent)) {
            refuse_missing("entity " + to_string(parent) + " is not alive.");
        }
        for (const Entity child : snapshot_.hierarchy().children(parent)) {
            if (pager_.has_more()) {
                break;
            }
            reading_.step();
            add(child);
        }
    }

    // Those with a name come first, as they are what a person looks for.
    template <class F>
    void add_all(const StateReader& state, const F& is_wanted) {
        for (const Entity entity : state.named()) {
            reading_.step();
            if (!pager_.has_more() && is_wanted(entity)) {
                add(entity);
            }
        }
        for (std::uint32_t slot = 0; slot != state.slots() && !pager_.has_more(); ++slot) {
            reading_.step();
            const Entity entity = state.occupant(slot);
            if (state.alive(entity) && is_wanted(entity) && state.names().get(entity).empty()) {
                add(entity);
            }
        }
    }

    void write(Json& json) const {
        json.key("entities").list(page_, [&](Entity entity) {
            json.object([&] {
                write_label_members(json, snapshot_, entity);
                json.key("children").count(snapshot_.hierarchy().children(entity).size());
            });
        });
        json.key("more").flag(pager_.has_more());
    }

private:
    void add(Entity entity) {
        if (pager_.take()) {
            page_.push_back(entity);
        }
    }

    Reading& reading_;
    const Snapshot& snapshot_;
    Pager pager_;
    std::vector<Entity> page_;
};

} // namespace

void write_entities(Reading& reading, Json& json) {
    const Snapshot& snapshot = reading.snapshot();
    const StateReader state(snapshot);
    Listing listing(reading);
    if (reading.has("parent") && reading.has("search")) {
        refuse_input("give 'parent' or 'search', not both.");
    } else if (reading.has("parent")) {
        listing.add_children(reading.entity("parent"));
    } else if (reading.has("search")) {
        const Search search(snapshot, state, reading.text("search"));
        listing.add_all(state, [&](Entity entity) { return search.matches(entity); });
    } else {
        listing.add_all(state, [&](Entity entity) { return !state.hierarchy().parent(entity); });
    }
    listing.write(json);
}

} // namespace varve::detail::inspector
