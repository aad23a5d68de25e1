#pragma once

#include <cstdint>
#include <functional>

#include "failure/scene.hpp"

namespace varve::failure {

using Step = std::function<void(Scene&)>;

enum class Scale : std::uint8_t {
    one,    ///< One scene of a few rows, for calls that touch no component.
    mixed,  ///< Two, each of which has every storage.
    rows,   ///< Scenes of a few rows, for calls that copy every value.
    blocks, ///< Those, and scenes of a few blocks.
    pages,  ///< Those, and one of more than a page.
};

struct Trial {
    Step prepare = [](Scene&) {};
    /// One call into the library, which is what is made to fail.
    Step call{};
    /// Brings out whatever the call, or its failure, left in waiting.
    Step finish = [](Scene&) {};
    Scale scale = Scale::blocks;
};

/// On every storage, fails the call's first allocation, then its second, and so on, and then each
/// of its constructions. Only in a scene of more than a page are some constructions passed over,
/// unless the run is `only_a_sample`.
///
/// A call that throws must leave the scene valid and as it was, and then work when it is tried
/// again. One that does without the allocation must have its usual result. Nothing may leak.
void sweep(const Trial& trial);

inline void apply_commands(Scene& scene) {
    scene.commands.apply();
}

/// Sweeps `verb(scene, target)` called on the world, recorded in a buffer, and applied from one.
template <class Verb>
void sweep_every_path(Verb verb, Scale scale = Scale::blocks) {
    const Step record = [verb](Scene& scene) { verb(scene, scene.commands); };
    {
        SCOPED_TRACE("called directly");
        sweep({.call = [verb](Scene& scene) { verb(scene, scene.world); }, .scale = scale});
    }
    {
        SCOPED_TRACE("while recording");
        sweep({.call = record, .finish = apply_commands});
    }
    SCOPED_TRACE("while applying");
    sweep({.prepare = record, .call = apply_commands, .scale = scale});
}

} // namespace varve::failure
