// Keeps the HUD up to date. The script lays it out, as trees of boxes and labels.
#include <algorithm>
#include <string>

#include "systems.hpp"

namespace survivors {

namespace {

using varve::FromParent;
using varve::Res;

void follow_parent(Place& place, const Offset& offset, FromParent<const Place> parent) {
    place = {offset + (parent ? *parent : Place{})};
}

void fill_gauge(Box& box, const Gauge& gauge, FromParent<const Health> health,
                FromParent<const Hero> hero, Res<const Run> run) {
    if (gauge == Gauge::health && health) {
        box.full = 1 - health->lost / health->most;
    } else if (gauge == Gauge::dash && hero) {
        box.full = 1 - hero->dash_wait / hero->dash_period;
    } else if (gauge == Gauge::experience) {
        box.full =
            static_cast<float>(run->experience) / static_cast<float>(run->experience_needed());
    }
}

std::string clock_text(int seconds) {
    return std::to_string(seconds / 60) + (seconds % 60 < 10 ? ":0" : ":") +
           std::to_string(seconds % 60);
}

void write_readout(Label& label, const Readout& readout, FromParent<const Card> card,
                   varve::Query<const Upgrade>& upgrades, Res<const Run> run,
                   Res<const Rules> rules) {
    const bool is_offered = card && card->index < run->offer.size();
    switch (readout) {
    case Readout::clock:
        label.text = clock_text(std::max(rules->seconds - run->ticks / ticks_per_second, 0));
        break;
    case Readout::level:
        label.text = "Level " + std::to_string(run->level);
        break;
    case Readout::kills:
        label.text = "Kills " + std::to_string(run->kills);
        break;
    case Readout::title:
        label.text = is_offered ? upgrades.get<Upgrade>(run->offer[card->index]).title : "";
        break;
    case Readout::text:
        label.text = is_offered ? upgrades.get<Upgrade>(run->offer[card->index]).text : "";
        break;
    }
}

} // namespace

void add_hud(varve::Schedule& schedule) {
    schedule.add("follow_parent", follow_parent).phase("render").parents_first();
    schedule.add("fill_gauge", fill_gauge).phase("render");
    schedule.add("write_readout", write_readout).phase("render");
}

void refresh_hud(varve::Schedule& schedule) {
    for (const char* name : {"follow_parent", "fill_gauge", "write_readout"}) {
        schedule.run(name);
    }
}

} // namespace survivors
