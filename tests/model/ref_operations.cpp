// Refs, which are kept while their values move, vanish and return.
#include <functional>

#include "model/operation.hpp"

namespace varve::model {
namespace {

struct KeptRef {
    Entity entity;
    Kind kind{};
    std::function<const void*()> read;
    std::function<void*()> write;
};

using KeptRefs = std::vector<KeptRef>;

void keep_ref(Trial& trial, Dice& dice) {
    const Entity entity = trial.pick_id(dice);
    const Kind owned = trial.pick_route(dice, entity).kind;
    const Kind kind = is_typed(owned) ? owned : plain;
    trial.note(" ", entity, kind);
    with_type(kind, [&]<class T>(Type<T>) {
        Ref<T> ref = trial.world.ref<T>(entity);
        trial.state<KeptRefs>().push_back({entity, kind, [ref]() mutable { return ref.try_get(); },
                                           [ref] { return ref.try_get_mut(); }});
    });
}

void write_through_ref(Trial& trial, Dice& dice) {
    if (trial.state<KeptRefs>().empty()) {
        return;
    }
    const KeptRef& ref = dice.among(trial.state<KeptRefs>());
    trial.note(" ", ref.entity, ref.kind);
    void* const value = ref.write();
    REQUIRE((value != nullptr) == (trial.model.find(ref.entity, ref.kind) != nullptr));
    if (value != nullptr) {
        const int number = dice.number();
        write_number(ref.kind, value, number);
        trial.model.write(ref.entity, ref.kind, number);
    }
}

void compare_refs(Trial& trial) {
    for (const KeptRef& ref : trial.state<KeptRefs>()) {
        REQUIRE(ref.read() == trial.world.try_get(ref.entity, trial.id(ref.kind)), ref.entity,
                ref.kind);
    }
}

const Operations ref_operations{
    {"keep a Ref", 6, InLoop::succeeds, keep_ref},
    {"write through a Ref", 2, InLoop::succeeds, write_through_ref, Replay::differs},
};

const Comparison ref_comparison(compare_refs);

} // namespace
} // namespace varve::model
