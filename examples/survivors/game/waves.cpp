// The game's clock: it sends the waves, and says when the game is over.
#include <algorithm>
#include <cmath>

#include "dice.hpp"
#include "systems.hpp"

namespace survivors {

namespace {

using varve::Res;

// Just out of sight.
Vec2 somewhere_outside(Dice& dice) {
    const Vec2 half = arena * 0.5F + Vec2{24, 24};
    const Vec2 way = dice.heading();
    return arena * 0.5F + way * (1 / std::max(std::abs(way.x) / half.x, std::abs(way.y) / half.y));
}

// A wave keeps no timer of its own, so an edit of the script cannot upset it.
void send_wave(const Wave& wave, Res<const Run> run, Res<Dice> dice, varve::Commands& commands) {
    const int age = run->ticks - wave.from * ticks_per_second;
    const int period = static_cast<int>(confined(wave.period * ticks_per_second + 0.5F, 1, 1e9F));
    if (age < 0 || run->ticks > wave.until * ticks_per_second || age % period != 0) {
        return;
    }
    const Vec2 gate = somewhere_outside(*dice);
    for (int i = 0; i < wave.pack; ++i) {
        commands.instantiate(wave.foe, Place{gate + dice->heading() * 12});
    }
}

void keep_time(Res<Run> run, Res<const Rules> rules, varve::Query<const Health>& living) {
    ++run->ticks;
    if (const Health& health = living.get<Health>(run->hero); health.lost >= health.most) {
        run->stage = Stage::lost;
    } else if (run->ticks >= rules->seconds * ticks_per_second) {
        run->stage = Stage::won;
    }
}

} // namespace

void add_waves(varve::Schedule& schedule) {
    schedule.add("send_wave", send_wave).phase("pre_update").run_if(is_playing);
    schedule.add("keep_time", keep_time).phase("post_update").run_if(is_playing);
}

} // namespace survivors
