// Lists of entities: the roots, one parent's children, or the matches of a search. Each stops at
// the end of its page.
#include <algorithm>
#include <iterator>

#include <varve/state.hpp>

#include "reads.hpp"
#include "values.hpp"

namespace varve::detail::inspector {

namespace {

// The entity that the text is the id, the slot or the path of. Null if there is none.
Entity exact_match(const StateReader& state, std::string_view text) {
    const std::string_view number = text.substr(text.starts_with('#') ? 1 : 0);
    Entity found = parse_entity(number).value_or(Entity{});
    if (const auto slot = parse_number<std::uint32_t>(number); slot && *slot < state.slots()) {
        found = state.occupant(*slot);
    }
    if (state.alive(found)) {
        return found;
    }
    return text.empty() ? Entity{} : state.names().find(text);
}

// Matches part of the name of an entity, of its prefab or of one of its components.
class Search {
public:
    Search(const Reading& reading, const StateReader& state)
        : snapshot_(reading.snapshot()), text_(lower_case(reading.text("search"))) {
        for (const ComponentId id : state.component_ids()) {
            if (is_in(state.info(id).name)) {
                components_.push_back(id);
            }
        }
        for (std::size_t table = 0; table != state.tables().size(); ++table) {
            add_prefabs(state, table);
        }
        std::ranges::sort(prefabs_);
    }

    [[nodiscard]] bool can_match_unnamed() const {
        return !components_.empty() || !prefabs_.empty();
    }

    [[nodiscard]] bool matches(Entity entity) const {
        return is_in(snapshot_.names().get(entity)) ||
               std::ranges::any_of(components_,
                                   [&](ComponentId id) { return snapshot_.has(entity, id); }) ||
               (!prefabs_.empty() &&
                std::ranges::binary_search(prefabs_, snapshot_.prefabs().prefab_of(entity)));
    }

private:
    void add_prefabs(const StateReader& state, std::size_t table) {
        const StoredTable& stored = state.tables()[table];
        if (std::ranges::count(stored.components, snapshot_.find_component<Prefab>()) == 0) {
            return;
        }
        for (std::size_t row = 0; row != stored.size;) {
            const std::span<const Entity> run = state.entities(table, row);
            std::ranges::copy_if(run, std::back_inserter(prefabs_), [&](Entity prefab) {
                return is_in(snapshot_.names().get(prefab));
            });
            row += run.size();
        }
    }

    [[nodiscard]] bool is_in(std::string_view name) const {
        return name.size() >= text_.size() && lower_case(name).find(text_) != std::string::npos;
    }

    const Snapshot& snapshot_;
    std::string text_;
    std::vector<ComponentId> components_;
    std::vector<Entity> prefabs_;
};

class Listing {
public:
    explicit Listing(Reading& reading)
        : reading_(reading), snapshot_(reading.snapshot()), pager_(reading.pager()) {}

    void add(Entity entity) {
        if (pager_.take()) {
            page_.push_back(entity);
        }
    }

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

    template <class F>
    void add_named(const StateReader& state, const F& is_wanted) {
        constexpr std::size_t part = 4096;
        for (std::size_t first = 0; first < state.slots() && !pager_.has_more(); first += part) {
            for (const Entity entity : state.named(first, part)) {
                reading_.step();
                if (is_wanted(entity)) {
                    add(entity);
                }
            }
        }
    }

    template <class F>
    void add_unnamed(const StateReader& state, const F& is_wanted) {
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
    Reading& reading_;
    const Snapshot& snapshot_;
    Pager pager_;
    std::vector<Entity> page_;
};

} // namespace

// Those with a name come first, as they are what a person looks for.
void write_entities(Reading& reading, Json& json) {
    const Snapshot& snapshot = reading.snapshot();
    const StateReader state(snapshot);
    Listing listing(reading);
    if (reading.has("parent") && reading.has("search")) {
        refuse_input("give 'parent' or 'search', not both.");
    } else if (reading.has("parent")) {
        listing.add_children(reading.entity("parent"));
    } else if (reading.has("search")) {
        const Entity exact = exact_match(state, reading.text("search"));
        if (exact) {
            listing.add(exact);
        }
        const Search search(reading, state);
        const auto is_wanted = [&](Entity entity) {
            return entity != exact && search.matches(entity);
        };
        listing.add_named(state, is_wanted);
        if (search.can_match_unnamed()) {
            listing.add_unnamed(state, is_wanted);
        }
    } else {
        const auto is_root = [&](Entity entity) { return !state.hierarchy().parent(entity); };
        listing.add_named(state, is_root);
        listing.add_unnamed(state, is_root);
    }
    listing.write(json);
}

} // namespace varve::detail::inspector
