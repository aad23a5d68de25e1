#include "model/twins.hpp"

#include <varve/history.hpp>

#include "model/any_query.hpp"
#include "model/mirrors.hpp"

namespace varve::model {

Twins::Twins(const Setup& setup, std::pmr::memory_resource* memory)
    : watched_(setup, {.memory = memory}), quiet_(setup, {.loop = Loop::scalar}) {}

void Twins::register_unused_components() {
    while (extra_components_ < 300) {
        watched_.world.component({.name = words("unused", extra_components_++)});
    }
}

// The worlds number their components in opposite orders, and the quiet one meets those with
// default options only when they are first used.
void Twins::register_components() {
    for (std::size_t i = 0; i < all_kinds.size(); ++i) {
        watched_.id(all_kinds[all_kinds.size() - 1 - i]);
        if (!quiet_.setup.has_default_options(all_kinds[i])) {
            quiet_.id(all_kinds[i]);
        }
    }
}

void Twins::step(std::uint64_t seed) {
    for (Trial* trial : {&watched_, &quiet_}) {
        current_ = trial;
        Dice dice(seed);
        const Operation& operation = pick_operation(trial->setup, dice);
        trial->note(operation.name);
        operation.run(*trial, dice);
    }
    current_ = &watched_;
    compare_transcripts();
    compare(watched_);

    Dice dice(~seed);
    disturb(dice);
}

void Twins::finish() {
    for (Trial* trial : {&watched_, &quiet_}) {
        current_ = trial;
        trial->note("finish");
        compare(*trial);
        trial->transcript =
            usual_order(*trial, {{disabled, Use::optional_read}, {prefab, Use::optional_read}});
        for (const Kind kind : all_kinds) {
            const std::vector<Entity> rows = usual_order(*trial, {{kind, Use::present}});
            trial->transcript.insert(trial->transcript.end(), rows.begin(), rows.end());
        }
    }
    compare_transcripts();
    current_ = &watched_;
    end_world_under_mirrors(watched_);
}

const std::string& Twins::story() const {
    return current_->story;
}

void Twins::disturb(Dice& dice) {
    if (watched_.setup.observed) {
        change_mirrors(watched_, dice);
    }
    if (dice.one_in(4)) {
        watched_.note("(an extra query)");
        usual_order(watched_, pick_terms(watched_, dice));
    } else if (dice.one_in(8)) {
        watched_.world.component({.name = words("unused", extra_components_++),
                                  .size = 4,
                                  .storage = static_cast<Storage>(dice.below(4))});
    } else if (dice.one_in(16)) {
        watched_.note("(an extra hash)");
        (void)state_hash(watched_.world);
    } else if (watched_.setup.transient && dice.one_in(16)) {
        watched_.note("(an extra snapshot)");
        (void)snapshot(watched_.world);
    }
}

void Twins::compare_transcripts() {
    REQUIRE(watched_.transcript == quiet_.transcript, "the worlds differ in ids or order");
    watched_.transcript.clear();
    quiet_.transcript.clear();
}

} // namespace varve::model
