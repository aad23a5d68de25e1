#include "concurrent/model.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace varve::test {
namespace {

constexpr int verb_count = 28;

// Now and then long enough to fill a block.
std::span<Entity> extend(Ids& ids, Dice& dice) {
    const auto count = static_cast<std::size_t>(dice.roll(6) == 0 ? 70 : dice.roll(4));
    ids.resize(ids.size() + count);
    return std::span(ids).last(count);
}

// Half the time a recent one, so that verbs pile up on what was just spawned.
Entity pick_entity(const Ids& ids, Dice& dice) {
    const std::size_t place = dice.place_in(ids);
    return dice.roll(2) == 0 ? ids[place] : ids[ids.size() - 1 - place % 8];
}

template <class AnyWorld>
std::size_t run_verb(AnyWorld& world, int verb, Ids& ids, Dice& dice) {
    const Entity trio[] = {pick_entity(ids, dice), pick_entity(ids, dice), pick_entity(ids, dice)};
    const Entity entity = trio[0];
    const int number = dice.roll(1000);
    const Health health{number};
    const Name name{long_text(number)};
    const auto column = [number](std::size_t size) {
        std::vector<Health> values(size);
        for (std::size_t i = 0; i < size; ++i) {
            values[i].hp = number + static_cast<int>(i);
        }
        return values;
    };
    // clang-format off
    switch (verb) {
    case 0: ids.push_back(world.spawn(Position{}, health, name)); break;
    case 1: ids.push_back(world.template spawn<Archetype<Health, Frozen>>()); break;
    case 2: world.spawn_batch(extend(ids, dice), Position{}, health, name); break;
    case 3: {
        const std::span<Entity> fresh = extend(ids, dice);
        world.spawn_columns(fresh, column(fresh.size()));
        break;
    }
    case 4: {
        const std::span<Entity> fresh = extend(ids, dice);
        world.template allocate<Archetype<Health, Velocity>>(fresh)
            .write(column(fresh.size() / 2), fresh.size() / 3);
        break;
    }
    case 5: return world.destroy(entity);
    case 6: return world.destroy_batch(trio);
    case 7: world.set(entity, health); break;
    case 8: world.set(entity, name); break;
    case 9: world.assign(entity, health); break;
    case 10: world.template add<Health>(entity); break;
    case 11: world.template add<Frozen>(entity); break;
    case 12: world.template add<Disabled>(entity); break;
    case 13: world.template emplace<Velocity>(entity, Velocity{number}); break;
    case 14: world.set_batch(trio, column(3)); break;
    case 15: return world.template remove<Health>(entity);
    case 16: return world.template remove<Velocity>(entity);
    case 17: return world.template remove_batch<Name>(trio);
    case 18: return number % 2 == 0 ? world.template clear<Frozen>()
                                    : world.template clear<Disabled>();
    case 19: world.template disable<Health>(entity); break;
    case 20: world.template enable<Health>(entity); break;
    case 21: world.template disable<Frozen>(entity); break;
    case 22: world.hierarchy().attach_batch(std::span(trio).first(2), trio[2]); break;
    case 23: return world.hierarchy().detach(entity);
    case 24: return world.template enabled<Health>(entity);
    case 25: return world.template count<const Health, Without<Frozen>>();
    default: world.hierarchy().attach(entity, trio[1]); break;
    }
    // clang-format on
    return 0;
}

// One line for each entity of a list.
class Description {
public:
    explicit Description(const Ids& ids) : lines_(ids.size()) {
        for (std::size_t place = 0; place < ids.size(); ++place) {
            places_.emplace_back(ids[place], place);
        }
        std::sort(places_.begin(), places_.end());
    }

    // One past the last for an entity that is not in the list.
    [[nodiscard]] std::size_t place(Entity entity) const {
        const auto at = std::lower_bound(places_.begin(), places_.end(), Place(entity, 0));
        return at != places_.end() && at->first == entity ? at->second : places_.size();
    }

    void note(Entity entity, const char* key, const std::string& value) {
        if (const std::size_t at = place(entity); at < lines_.size()) {
            lines_[at].append(key).append(value);
        } else {
            ++unlisted_;
        }
    }

    void note(Entity entity, const char* key, const Health* health) {
        note(entity, key, health != nullptr ? std::to_string(health->hp) : "none");
    }

    [[nodiscard]] std::string text() const {
        std::string all;
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            if (!lines_[i].empty()) {
                all.append(std::to_string(i)).append(lines_[i]).append("\n");
            }
        }
        return all + std::to_string(unlisted_) + " notes on other entities\n";
    }

private:
    using Place = std::pair<Entity, std::size_t>;

    std::vector<Place> places_;
    std::vector<std::string> lines_;
    int unlisted_ = 0;
};

template <class T, class AnyWorld>
const T* note_component(Description& out, const AnyWorld& world, Entity entity, const char* key) {
    if (world.template owns<T>(entity)) {
        out.note(entity, key, world.template enabled<T>(entity) ? "+" : "-");
    }
    return world.template try_get<T>(entity);
}

template <class AnyWorld>
std::string describe_any(const AnyWorld& world, const Ids& ids) {
    Description out(ids);
    for (const Entity entity : ids) {
        if (world.alive(entity)) {
            out.note(entity, " alive", "");
        }
        if (const Health* health = note_component<Health>(out, world, entity, " Health")) {
            out.note(entity, "", health);
        }
        if (const Name* name = note_component<Name>(out, world, entity, " Name")) {
            out.note(entity, "", name->text);
        }
        if (const Velocity* velocity = note_component<Velocity>(out, world, entity, " Velocity")) {
            out.note(entity, "", std::to_string(velocity->x));
        }
        if (const Counted* counted = note_component<Counted>(out, world, entity, " Counted")) {
            out.note(entity, "", std::to_string(counted->value()));
        }
        note_component<Frozen>(out, world, entity, " Frozen");
        if (const Entity parent = world.hierarchy().parent(entity)) {
            out.note(entity, " parent ", std::to_string(out.place(parent)));
        }
        for (const Entity child : world.hierarchy().children(entity)) {
            out.note(entity, " child ", std::to_string(out.place(child)));
        }
    }
    world.template each<Without<Frozen>>(
        [&](Entity entity, const Health& health) { out.note(entity, " thawed ", &health); });
    world.each([&](Entity entity, const Name&, const Health* own, FromParent<const Health> above) {
        out.note(entity, " own ", own);
        out.note(entity, " above ", above.value);
    });
    return out.text() + std::to_string(world.size()) + " entities, of which disabled " +
           std::to_string(world.template count<With<Disabled>>());
}

} // namespace

template <class AnyWorld>
std::string random_verb(AnyWorld& world, Ids& ids, Dice& dice) {
    const int verb = dice.roll(verb_count);
    const std::string outcome = "verb " + std::to_string(verb);
    try {
        return outcome + " gave " + std::to_string(run_verb(world, verb, ids, dice));
    } catch (const Error& error) {
        const Errc code = error.code();
        if (code != Errc::dead_entity && code != Errc::missing_component && code != Errc::cycle) {
            throw;
        }
        return outcome + " threw " + std::to_string(static_cast<int>(code));
    }
}

std::string describe(const World& world, const Ids& ids) {
    return describe_any(world, ids);
}

std::string describe(const Transaction& transaction, const Ids& ids) {
    return describe_any(transaction, ids);
}

template std::string random_verb(World&, Ids&, Dice&);
template std::string random_verb(SharedWorld&, Ids&, Dice&);
template std::string random_verb(Transaction&, Ids&, Dice&);

} // namespace varve::test
