#include "relation/fixture.hpp"

#include <cstddef>

namespace varve::test {
namespace {

template <class Record>
void apply(World& world, const Record& record) {
    Commands commands(world);
    record(commands);
    commands.apply();
}

std::string links_of(const World& world) {
    Ids ids;
    const auto collect = [&ids](Entity entity) { append(ids, entity); };
    world.each(collect);
    world.each<AnyOf<Disabled, Prefab>>(collect);

    std::string text;
    const auto list = [&text](const EntityRange& range) {
        text += " |";
        for (const Entity entity : range) {
            text += ' ' + to_string(entity);
        }
    };
    for (const Entity entity : ids) {
        text += '\n' + world.names().path(entity);
        list(world.hierarchy().children(entity));
        for (const ComponentId relation : world.relations().of(entity)) {
            list(world.relations().targets(entity, relation));
            list(world.relations().sources(world.relations().target(entity, relation), relation));
        }
    }
    return text;
}

} // namespace

LinkTest::LinkTest() {
    register_components(world, storage());
    likes = world.component<Likes>({.name = "Likes", .storage = storage()});
    owes = world.component<Owes>({.name = "Owes", .storage = storage()});
}

void LinkTest::destroy(Entity entity) {
    if (via() == Via::commands) {
        apply(world, [&](Commands& later) { later.destroy(entity); });
    } else if (via() == Via::batch) {
        world.destroy_batch(Ids{entity, entity});
    } else {
        world.destroy(entity);
    }
}

void LinkTest::attach(Entity child, Entity parent) {
    if (via() == Via::commands) {
        apply(world, [&](Commands& later) { later.attach(child, parent); });
    } else if (via() == Via::batch) {
        world.hierarchy().attach_batch(Ids{child, child}, parent);
    } else {
        world.hierarchy().attach(child, parent);
    }
}

void LinkTest::attach_before(Entity child, Entity sibling) {
    if (via() == Via::commands) {
        apply(world, [&](Commands& later) { later.attach_before(child, sibling); });
    } else {
        world.hierarchy().attach_before(child, sibling);
    }
}

void LinkTest::detach(Entity child) {
    if (via() == Via::commands) {
        apply(world, [&](Commands& later) { later.detach(child); });
    } else if (via() == Via::batch) {
        world.hierarchy().detach_batch(Ids{child, child});
    } else {
        world.hierarchy().detach(child);
    }
}

void LinkTest::reorder(Entity parent, const Ids& order) {
    if (via() == Via::commands) {
        apply(world, [&](Commands& later) { later.reorder(parent, order); });
    } else {
        world.hierarchy().reorder(parent, order);
    }
}

void LinkTest::disable_subtree(Entity root) {
    if (via() == Via::commands) {
        apply(world, [&](Commands& later) { later.disable_subtree(root); });
    } else {
        world.hierarchy().disable_subtree(root);
    }
}

void LinkTest::enable_subtree(Entity root) {
    if (via() == Via::commands) {
        apply(world, [&](Commands& later) { later.enable_subtree(root); });
    } else {
        world.hierarchy().enable_subtree(root);
    }
}

void LinkTest::set_name(Entity entity, std::string_view name) {
    if (via() == Via::commands) {
        apply(world, [&](Commands& later) { later.set_name(entity, name); });
    } else {
        world.names().set(entity, name);
    }
}

void LinkTest::remove_name(Entity entity) {
    if (via() == Via::commands) {
        apply(world, [&](Commands& later) { later.remove_name(entity); });
    } else {
        world.names().remove(entity);
    }
}

void LinkTest::add_pair(Entity source, ComponentId relation, Entity target) {
    if (via() == Via::commands) {
        apply(world, [&](Commands& later) { later.add_pair(source, relation, target); });
    } else if (via() == Via::batch) {
        world.relations().add_batch(Ids{source, source}, relation, Ids{target, target});
    } else {
        world.relations().add(source, relation, target);
    }
}

void LinkTest::set_pair(Entity source, ComponentId relation, Entity target, const void* value) {
    if (via() == Via::commands) {
        apply(world, [&](Commands& later) { later.set_pair(source, relation, target, value); });
    } else if (via() == Via::batch) {
        world.relations().set_batch({&source, 1}, {&target, 1},
                                    ComponentColumn{relation, value, 1});
    } else {
        world.relations().set(source, relation, target, value);
    }
}

void LinkTest::remove_pair(Entity source, ComponentId relation, Entity target) {
    if (via() == Via::commands) {
        apply(world, [&](Commands& later) { later.remove_pair(source, relation, target); });
    } else if (via() == Via::batch) {
        world.relations().remove_batch(Ids{source, source}, relation, Ids{target, target});
    } else {
        world.relations().remove(source, relation, target);
    }
}

Entity LinkTest::instantiate(Entity prefab) {
    Entity instance;
    if (via() == Via::commands) {
        apply(world, [&](Commands& later) { instance = later.instantiate(prefab); });
    } else if (via() == Via::batch) {
        world.prefabs().instantiate(prefab, {&instance, 1});
    } else {
        instance = world.prefabs().instantiate(prefab);
    }
    return instance;
}

void LinkTest::inherit(Entity entity, Entity base) {
    if (via() == Via::commands) {
        apply(world, [&](Commands& later) { later.inherit(entity, base); });
    } else {
        world.prefabs().inherit(entity, base);
    }
}

std::vector<Way> every_way() {
    std::vector<Way> ways;
    for (const Storage storage : storages) {
        for (const Via via : {Via::direct, Via::batch, Via::commands}) {
            ways.emplace_back(storage, via);
        }
    }
    return ways;
}

std::string way_name(const testing::TestParamInfo<Way>& info) {
    constexpr const char* names[] = {"_direct", "_batch", "_commands"};
    return storage_name({std::get<Storage>(info.param), info.index}) +
           names[static_cast<std::size_t>(std::get<Via>(info.param))];
}

std::string expect_links_kept(const World& world, Errc code, const Call& call) {
    const std::string before = links_of(world);
    std::string message = expect_error(&world, code, call);
    if (const std::string after = links_of(world); after != before) {
        ADD_FAILURE_AT(call.file, call.line) << "links went from" << before << "\nto" << after;
    }
    return message;
}

Ids listed(const EntityRange& range) {
    Ids ids(range.begin(), range.end());
    EXPECT_EQ(range.size(), ids.size());
    EXPECT_EQ(range.empty(), ids.empty());
    return ids;
}

Ids children_of(const World& world, Entity parent) {
    Ids ids = listed(world.hierarchy().children(parent));
    for (const Entity child : ids) {
        EXPECT_EQ(world.hierarchy().parent(child), parent);
    }
    return ids;
}

Ids spawn_points(World& world, int count) {
    Ids ids;
    for (int i = 0; i < count; ++i) {
        append(ids, world.spawn(Position{i, 0}));
    }
    return ids;
}

Ids spawn_chain(World& world, int count) {
    Ids ids = spawn_points(world, count);
    for (std::size_t i = 1; i < ids.size(); ++i) {
        world.hierarchy().attach(ids[i], ids[i - 1]);
    }
    return ids;
}

Entity put_under(World& world, Entity parent, Entity child, std::string_view name) {
    world.hierarchy().attach(child, parent);
    if (!name.empty()) {
        world.names().set(child, name);
    }
    return child;
}

} // namespace varve::test
