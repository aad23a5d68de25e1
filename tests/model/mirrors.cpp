#include "model/mirrors.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include "model/any_query.hpp"
#include "model/links.hpp"
#include "model/matching.hpp"
#include "model/operation.hpp"

namespace varve::model {
namespace {

// An entity, with the target if it is about a pair.
using Key = std::pair<Entity, Entity>;

// A null number is one that observers have no way to know.
using Entries = std::map<Key, std::optional<int>>;

// The observers of one component, relation or query, and what they have heard.
class Mirror {
public:
    Mirror() = default;
    Mirror(const Mirror&) = delete;
    virtual ~Mirror() = default;

    [[nodiscard]] virtual Entries expected(const Model& model) const = 0;

    void compare(const Model& model) {
        const Entries wanted = expected(model);
        if (std::exchange(outdated_, false)) {
            heard_ = wanted;
        }
        for (const auto& [key, number] : wanted) {
            const auto entry = heard_.find(key);
            REQUIRE(entry != heard_.end(), subject, "missed", key.first, key.second);
            REQUIRE(!number || entry->second == number, subject, "has an old value for", key.first,
                    key.second);
        }
        REQUIRE(heard_.size() == wanted.size(), subject, "missed a loss");
    }

    [[nodiscard]] bool empty() const { return heard_.empty(); }

    // A restore tells only that it happened, so the mirror waits for the next comparison.
    void start(Trial& trial) {
        observers.push_back(trial.world.on_restore([this] { outdated_ = true; }));
        heard_ = expected(trial.model);
    }

    std::string subject;

protected:
    void gain(Key key, int number) {
        const bool is_new = heard_.emplace(key, number).second;
        REQUIRE(is_new || outdated_, subject, "was told twice of", key.first, key.second);
    }

    void change(Key key, int number) {
        REQUIRE(heard_.contains(key) || outdated_, subject, "has not gained", key.first,
                key.second);
        heard_[key] = number;
    }

    void lose(Key key) {
        const bool known = heard_.erase(key) != 0;
        REQUIRE(known || outdated_, subject, "cannot lose", key.first, key.second);
    }

    std::vector<Observer> observers;

private:
    Entries heard_;
    bool outdated_ = false;
};

class ValueMirror final : public Mirror {
public:
    ValueMirror(Trial& trial, Kind kind) : kind_(kind) {
        subject = words("the mirror of", kind);
        World& world = trial.world;
        const ComponentId id = trial.id(kind);
        const auto read = [this, &world, id](Entity entity, const void* value) {
            REQUIRE(world.owns(entity, id), subject, entity);
            REQUIRE(is_tag(kind_) || value == world.try_get(entity, id), subject, entity);
            return read_number(kind_, value);
        };
        observers.push_back(world.on_add(id, [this, read](Entity entity, const void* value) {
            gain({entity, {}}, read(entity, value));
        }));
        observers.push_back(world.on_set(id, [this, read](Entity entity, const void* value) {
            change({entity, {}}, read(entity, value));
        }));
        observers.push_back(world.on_remove(id, [this, read](Entity entity, const void* value) {
            REQUIRE(read(entity, value) != broken, subject, entity);
            lose({entity, {}});
        }));
    }

    [[nodiscard]] Entries expected(const Model& model) const override {
        Entries entries;
        for (const auto& [slot, being] : model.beings) {
            if (const std::optional<Value>& value = being.values[kind_]) {
                entries[{being.id, {}}] =
                    value->unannounced ? std::nullopt : std::optional(value->number);
            }
        }
        return entries;
    }

private:
    Kind kind_;
};

class PairMirror final : public Mirror {
public:
    PairMirror(Trial& trial, Kind relation) : relation_(relation) {
        subject = words("the mirror of the pairs of", relation);
        World& world = trial.world;
        const ComponentId id = trial.id(relation);
        const auto read = [this, &world, id](Key key, const void* value) {
            REQUIRE(world.relations().has_direct(key.first, id, key.second), subject, key.first,
                    key.second);
            return read_number(relation_, value);
        };
        Relations relations = world.relations();
        observers.push_back(
            relations.on_add(id, [this, read](Entity source, Entity target, const void* value) {
                gain({source, target}, read({source, target}, value));
            }));
        observers.push_back(
            relations.on_set(id, [this, read](Entity source, Entity target, const void* value) {
                change({source, target}, read({source, target}, value));
            }));
        observers.push_back(
            relations.on_remove(id, [this, read](Entity source, Entity target, const void* value) {
                REQUIRE(read({source, target}, value) != broken, subject, source, target);
                lose({source, target});
            }));
    }

    [[nodiscard]] Entries expected(const Model& model) const override {
        Entries entries;
        for (const auto& [slot, being] : model.beings) {
            for (const Entity target : ends(model, being.id, relation_, Way::targets)) {
                const Pair& pair = *find_pair(model, being.id, relation_, target);
                entries[{being.id, target}] =
                    pair.unannounced ? std::nullopt : std::optional(pair.number);
            }
        }
        return entries;
    }

private:
    Kind relation_;
};

class MatchMirror final : public Mirror {
public:
    MatchMirror(Trial& trial, std::vector<Condition> terms) : terms_(std::move(terms)) {
        subject = "the mirror of " + describe(terms_);
        const std::vector<Term> real = real_terms(trial, terms_);
        observers.push_back(
            trial.world.on_enter(real, [this](Entity entity, std::span<void* const> values) {
                check(entity, values);
                gain({entity, {}}, 0);
            }));
        observers.push_back(
            trial.world.on_exit(real, [this](Entity entity, std::span<void* const> values) {
                check(entity, values);
                lose({entity, {}});
            }));
    }

    [[nodiscard]] Entries expected(const Model& model) const override {
        Entries entries;
        for (const auto& [slot, being] : model.beings) {
            if (matches(model, being, terms_)) {
                entries[{being.id, {}}] = 0;
            }
        }
        return entries;
    }

private:
    void check(Entity entity, std::span<void* const> values) const {
        std::size_t field = 0;
        for (const Condition& term : terms_) {
            if (term.passes()) {
                const void* const value = values[field++];
                REQUIRE(value != nullptr ? read_number(term.kind, value) != broken
                                         : term.use > Use::write,
                        subject, entity, term.kind);
            }
        }
    }

    std::vector<Condition> terms_;
};

using Mirrors = std::vector<std::shared_ptr<Mirror>>;

// Empty if none of the terms that an observer can have needs anything.
std::vector<Condition> pick_observable_terms(Trial& trial, Dice& dice) {
    const Rules& rules = trial.setup.rules;
    std::vector<Condition> terms = pick_terms(trial, dice);
    std::erase_if(terms, [&](const Condition& term) {
        return term.tracks() || term.use == Use::from_parent || term.target ||
               (term.kind == rules.shared && term.use != Use::optional_read) || term.writes();
    });
    const bool needs_something = std::ranges::any_of(terms, [](const Condition& term) {
        using enum Use;
        return term.use == read || term.use == with || term.use == any_of || term.use == present ||
               term.use == related;
    });
    return needs_something ? terms : std::vector<Condition>();
}

std::shared_ptr<Mirror> pick_mirror(Trial& trial, Dice& dice) {
    std::shared_ptr<Mirror> mirror;
    if (trial.setup.linked && dice.one_in(3)) {
        mirror = std::make_shared<PairMirror>(trial, dice.one_in(3) ? dice.among(all_relations)
                                                                    : pick_relation(dice));
    } else if (auto terms = pick_observable_terms(trial, dice); !terms.empty() && dice.one_in(2)) {
        mirror = std::make_shared<MatchMirror>(trial, std::move(terms));
    } else {
        mirror = std::make_shared<ValueMirror>(trial, trial.pick_kind_or_shared(dice));
    }
    mirror->start(trial);
    trial.note("(started", mirror->subject, ")");
    return mirror;
}

void compare_mirrors(Trial& trial) {
    for (const std::shared_ptr<Mirror>& mirror : trial.state<Mirrors>()) {
        mirror->compare(trial.model);
    }
}

const Comparison mirrors_comparison(compare_mirrors);

} // namespace

void change_mirrors(Trial& trial, Dice& dice) {
    auto& mirrors = trial.state<Mirrors>();
    if (mirrors.empty()) {
        mirrors.resize(1 + dice.below(6));
        std::ranges::generate(mirrors, [&] { return pick_mirror(trial, dice); });
    } else if (dice.one_in(16)) {
        std::shared_ptr<Mirror>& replaced = dice.among(mirrors);
        replaced = pick_mirror(trial, dice);
    }
}

void end_world_under_mirrors(Trial& trial) {
    trial.world = World();
    for (const std::shared_ptr<Mirror>& mirror : trial.state<Mirrors>()) {
        REQUIRE(mirror->empty(), mirror->subject, "outlasts the world");
    }
}

} // namespace varve::model
