#include "concurrent/obstacles.hpp"

#include <algorithm>

#include "type/description.hpp"

namespace varve::detail {

Obstacles::Obstacles(WorldState& world, const Participants& participants, Wish& wish) noexcept
    : world_(world),
      participants_(participants),
      wish_(wish),
      doomed_(world.allocator.scratch),
      new_links_(&world.allocator.scratch),
      follows_links_(world.links.in_use()) {
    wish.blockers.clear();
    wish.tables.clear();
    wish.claims = {};
    wish.no_holds = wish.no_writers = false;
}

// Returns whether it took any.
template <class Accept>
bool Obstacles::add_holds(Accept accept) {
    bool found = false;
    participants_.for_each_hold([&](const Participant& holder, const Hold& hold) {
        if (accept(holder, hold)) {
            found = true;
            if (std::ranges::none_of(wish_.blockers, [&](const Blocker& known) {
                    return known.holder == &holder && known.number == hold.number;
                })) {
                wish_.blockers.push_back({&holder, hold.number});
            }
        }
    });
    return found;
}

template <class Pins>
void Obstacles::add_holds_of(Location at, Pins pins) {
    const Table* const table = world_.row_at(at).page->table;
    if (add_holds([&](const Participant&, const Hold& hold) {
            return hold.walker != nullptr ? pins(*hold.walker) : hold.table == table;
        })) {
        add_table(*table);
    }
}

void Obstacles::add_table(const Table& table) {
    if (std::ranges::count(wish_.tables, &table) == 0) {
        wish_.tables.push_back(&table);
    }
}

void Obstacles::row(Entity entity) {
    if (const Location home = world_.entities.find(entity)) {
        add_holds_of(home, [&](const Walker& walker) { return walker.pins_row(entity, home); });
    }
}

void Obstacles::value(const Component& component, Location at) {
    add_holds_of(at, [&](const Walker& walker) { return walker.pins_value(component, at); });
}

void Obstacles::subtree(Entity root) {
    const Link top = world_.links.link_if_alive(root);
    for (Link at = top; at != 0; at = next_in_subtree(world_.links.tree, top, at)) {
        row(world_.links.occupant(at));
    }
}

void Obstacles::put(Entity entity, const TypeInfo& type, Put mode) {
    const Location home = world_.entities.find(entity);
    const Component* const component = world_.registry.find(type);
    if (!home) {
        return;
    }
    if (component != nullptr && world_.owns(type, entity)) {
        // Only an immovable value gets a new address when it is replaced.
        if (!type.movable && mode != Put::add) {
            component->set != nullptr ? value(*component, component->set->view.find(entity))
                                      : row(entity);
        }
    } else if (mode == Put::assign) {
        return;
    } else if (is_prefab_tag(type)) {
        subtree(entity);
    } else if (component == nullptr || component->set == nullptr) {
        row(entity);
    } else if (add_holds([&](const Participant&, const Hold& hold) {
                   return hold.walker != nullptr &&
                          hold.walker->pins_absence(*component, entity, home);
               })) {
        add_table(component->set->table);
    }
}

void Obstacles::remove(Entity entity, const TypeInfo& type) {
    if (world_.owns(type, entity)) {
        const Component& component = *world_.registry.find(type);
        component.set != nullptr ? value(component, component.set->view.find(entity)) : row(entity);
    }
}

void Obstacles::clear(const TypeInfo& type) {
    if (const Component* const component = world_.registry.find(type)) {
        for (const Table* table : component->tables) {
            table->for_each_extent(0, table->size(), [&](Row first, std::uint32_t count) {
                for (const Entity entity : std::span(first.page->entities, count)) {
                    remove(entity, type);
                }
            });
        }
    }
}

void Obstacles::destroy_one(Entity entity) {
    row(entity);
    for (const Component* component : world_.registry.sparse()) {
        if (const Location at = component->set->view.find(entity)) {
            value(*component, at);
        }
    }
}

void Obstacles::destroy(std::span<const Entity> ids) {
    if (!follows_links_) {
        std::ranges::for_each(ids, [this](Entity entity) { destroy_one(entity); });
        return;
    }
    Vector<Link> queue(&world_.allocator.scratch);
    const auto doom = [&](Link link) {
        if (link != 0 && doomed_.find(link) == nullptr) {
            doomed_.insert(link, true);
            queue.push_back(link);
        }
    };
    // An id that a buffer has yet to bring alive can already be given children.
    const auto doom_entity = [&](Entity entity) {
        const Entity occupant = world_.links.occupant(link_to(entity));
        if (occupant ? occupant == entity : !world_.index.has_died(entity)) {
            doom(link_to(entity));
        }
    };
    std::ranges::for_each(ids, doom_entity);
    while (!queue.empty()) {
        const Link link = queue.back();
        queue.pop_back();
        destroy_one(world_.links.occupant(link));
        for_each_child(world_.links.tree, link, doom);
        std::ranges::for_each(std::ranges::equal_range(new_links_, link, {}, &NewLink::target),
                              doom_entity, &NewLink::source);
        for (const Relation* relation : world_.links.relations()) {
            if (relation->options.on_target_destroyed == OnTargetDestroyed::cascade) {
                relation->for_each(link, target_side, doom);
            }
        }
    }
}

void Obstacles::attach(Entity child, Entity parent) {
    if (world_.has(type_info<Prefab>, parent) && !world_.has(type_info<Prefab>, child)) {
        subtree(child);
    }
}

void Obstacles::commands(const CommandBuffer& buffer) {
    if (buffer.has_links) {
        list_new_links(buffer);
    }
    for (const Command& command : buffer.commands) {
        const Entity entity = command.entity;
        if (command.op == Op::destroy) {
            destroy({&entity, 1});
        } else if (gives_component(command.op)) {
            put(entity, *command.type, command.op == Op::set ? Put::set : Put::add);
        } else if (command.op == Op::remove) {
            remove(entity, *command.type);
        } else if (command.op == Op::clear) {
            clear(*command.type);
        } else if (command.op == Op::attach) {
            attach(entity, link_arguments(command).other);
        } else if (command.op == Op::attach_before) {
            attach(entity, world_.links.occupant(
                               world_.links.node(link_to(link_arguments(command).other)).parent));
        } else if (command.op == Op::disable_subtree || command.op == Op::enable_subtree) {
            subtree(entity);
        }
    }
}

void Obstacles::list_new_links(const CommandBuffer& buffer) {
    const auto cascades = [this](const Command& command) {
        if (command.op >= Op::add_pair && command.op <= Op::set_pair) {
            const PairSource* const pairs = world_.links.pairs(*command.type);
            return pairs != nullptr &&
                   pairs->options.on_target_destroyed == OnTargetDestroyed::cascade;
        }
        return command.op >= Op::attach && command.op <= Op::attach_before;
    };
    for (const Command& command : buffer.commands) {
        if (cascades(command)) {
            new_links_.push_back({link_to(link_arguments(command).other), command.entity});
        }
    }
    std::ranges::sort(new_links_, {}, &NewLink::target);
    follows_links_ = true;
}

void Obstacles::writers(const TypeInfo* type) {
    const auto is_it = [type](TypeUse use) { return use.writes && use.type->hash == type->hash; };
    if (add_holds([&](const Participant&, const Hold& hold) {
            return hold.is_writing() && (type == nullptr || hold.uses(is_it));
        })) {
        wish_.no_writers = true;
    }
}

void Obstacles::claims(const Participant& claimant, std::span<const TypeUse> uses) {
    wish_.claims = uses;
    add_holds([&](const Participant& holder, const Hold& hold) {
        return &holder != &claimant && hold.kind == Hold::Kind::claim && wish_.is_against(hold);
    });
}

void Obstacles::all_holds() {
    wish_.no_holds = true;
    add_holds([](const Participant&, const Hold&) { return true; });
}

} // namespace varve::detail
