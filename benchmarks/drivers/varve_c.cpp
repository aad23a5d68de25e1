// Iteration from C, beside each_span at the same flags.
//   varve-c            callbacks in C, marked VARVE_VECTORISED
//   varve-span         each_span of a typed query
//   varve-c-plain      the same callbacks, unmarked
//   varve-span-scalar  each_span, with the vector loop turned off
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include <varve/varve.h>
#include <varve/varve.hpp>

#include "workloads/iteration.hpp"

extern "C" {
VarveStatus c_advance(const VarveQuery* movers, bool vectorised);
VarveStatus c_draw(const VarveQuery* sprites, bool vectorised, std::uint64_t* total);
}

namespace {

using namespace bench;
using varve::Loop;

void must(VarveStatus status) {
    if (status != VARVE_OK) {
        std::fprintf(stderr, "%s\n", varve_last_error());
        std::abort();
    }
}

template <Loop L>
class CWorld {
public:
    using Id = VarveEntity;

    CWorld() {
        must(varve_world_create(nullptr, &world_));
        position_ = component("Position", sizeof(Position));
        velocity_ = component("Velocity", sizeof(Velocity));
        health_ = component("Health", sizeof(Health));
        dirty_ = component("Dirty", sizeof(Dirty));
        transform_ = component("Transform", sizeof(Transform));
        render_ = component("Render", sizeof(Render));
        for (int tag = 0; tag < tag_count; ++tag) {
            tags_[tag] = component(("Tag" + std::to_string(tag)).c_str(), 0);
        }
        movers_ = query({position_, velocity_}, VARVE_USE_WRITE);
        bodies_ = query({position_, velocity_, health_}, VARVE_USE_READ);
        sprites_ = query({dirty_, transform_, render_}, VARVE_USE_WRITE);
    }

    ~CWorld() {
        for (VarveQuery* const made : {movers_, bodies_, sprites_}) {
            must(varve_query_destroy(made));
        }
        must(varve_world_destroy(world_));
    }

    Id spawn(const Position& p, const Velocity& v, const Health& h) {
        return spawn({{position_, &p}, {velocity_, &v}, {health_, &h}});
    }

    void spawn_sprite(Dirty d, Transform t, Render r) {
        spawn({{dirty_, &d}, {transform_, &t}, {render_, &r}});
    }

    void add_tags(Id id, unsigned mask) {
        for_each_tag(mask, [&]<int N>(Tag<N>) { must(varve_add(world_, id, tags_[N])); });
    }

    void integrate() { must(c_advance(movers_, L == Loop::vector)); }

    std::uint64_t draw_all() {
        std::uint64_t total = 0;
        must(c_draw(sprites_, L == Loop::vector, &total));
        return total;
    }

    template <class F>
    void each_body(F f) const {
        const auto visit = [](const VarveSpan* span, void* user) -> VarveStatus {
            for (std::size_t i = 0; i < span->count; ++i) {
                (*static_cast<F*>(user))(static_cast<Position*>(span->columns[0])[i],
                                         static_cast<Velocity*>(span->columns[1])[i],
                                         static_cast<Health*>(span->columns[2])[i]);
            }
            return VARVE_OK;
        };
        must(varve_query_each_span(bodies_, visit, &f));
    }

private:
    VarveComponent component(const char* name, std::size_t size) {
        VarveComponentDesc desc{};
        desc.name = name;
        desc.size = size;
        VarveComponent id;
        must(varve_component_register(world_, &desc, &id));
        return id;
    }

    // All but the first are read.
    VarveQuery* query(std::initializer_list<VarveComponent> components, VarveUse first) {
        std::vector<VarveTerm> terms;
        for (const VarveComponent id : components) {
            terms.push_back({id, terms.empty() ? first : VARVE_USE_READ, 0});
        }
        VarveQueryDesc desc{};
        desc.terms = terms.data();
        desc.term_count = terms.size();
        VarveQuery* made;
        must(varve_query_create(world_, &desc, &made));
        return made;
    }

    Id spawn(std::initializer_list<VarveValue> values) {
        Id id;
        must(varve_spawn(world_, values.begin(), values.size(), &id));
        return id;
    }

    VarveWorld* world_;
    VarveComponent position_, velocity_, health_, dirty_, transform_, render_, tags_[tag_count];
    VarveQuery *movers_, *bodies_, *sprites_;
};

template <Loop L>
class SpanWorld {
public:
    using Id = varve::Entity;

    Id spawn(const Position& p, const Velocity& v, const Health& h) {
        return world_.spawn(p, v, h);
    }

    void spawn_sprite(Dirty d, Transform t, Render r) { world_.spawn(d, t, r); }

    void add_tags(Id id, unsigned mask) {
        for_each_tag(mask, [&]<class T>(T) { world_.add<T>(id); });
    }

    void integrate() {
        movers_.each_span([](std::span<Position> p, std::span<const Velocity> v) {
            advance(p.data(), v.data(), p.size());
        });
    }

    std::uint64_t draw_all() {
        std::uint64_t total = 0;
        sprites_.each_span(
            [&](std::span<Dirty> d, std::span<const Transform> t, std::span<const Render> r) {
                total += draw(d.data(), t.data(), r.data(), d.size());
            });
        return total;
    }

    template <class F>
    void each_body(F f) const {
        world_.each([&](const Position& p, const Velocity& v, const Health& h) { f(p, v, h); });
    }

private:
    varve::World world_{varve::WorldOptions{.loop = L}};
    varve::Query<Position, const Velocity> movers_ = world_.query<Position, const Velocity>();
    varve::Query<Dirty, const Transform, const Render> sprites_ =
        world_.query<Dirty, const Transform, const Render>();
};

template <class W>
void run_rows(Suite& suite, const char* library) {
    suite.run(library, "spans_10k", "ns", iterate<W, 10'000, 40, 50>);
    suite.run(library, "spans_1m", "ns", iterate<W, million, 40, 1>);
    suite.run(library, "spans_fragmented", "ns", iterate_fragmented<W>);
    suite.run(library, "spans_sprites", "ns", sprites<W>);
}

} // namespace

int main(int argc, char** argv) {
    Suite suite(argc, argv);
    run_rows<CWorld<Loop::vector>>(suite, "varve-c");
    run_rows<SpanWorld<Loop::vector>>(suite, "varve-span");
    run_rows<CWorld<Loop::scalar>>(suite, "varve-c-plain");
    run_rows<SpanWorld<Loop::scalar>>(suite, "varve-span-scalar");
    return suite.exit_code();
}
