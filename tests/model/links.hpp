// The model's hierarchy, names and pairs. Reads accept any id, and verbs throw a `Refusal`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace varve::model {

std::vector<Entity> ancestors(const Model& model, Entity entity);

/// The entity and then its descendants, depth first. Empty if it is dead.
std::vector<Entity> subtree(const Model& model, Entity root);

/// A null parent stands for the roots.
Entity find_child(const Model& model, Entity parent, const std::string& name);

void attach(Model& model, Entity child, Entity parent);
void attach_before(Model& model, Entity child, Entity sibling);
bool detach(Model& model, Entity child);
/// Leaves out the dead, and puts the condemned last.
void reorder(Model& model, Entity parent, std::vector<Entity> order);
void set_name(Model& model, Entity entity, const std::string& name);
void pass_prefab_tag(Model& model, Entity root);

enum class Way : std::uint8_t { targets, sources };

/// The other ends of the entity's own pairs, in order.
std::vector<Entity> ends(const Model& model, Entity entity, Kind relation, Way way);

/// All that chains of pairs lead to, nearest first.
std::vector<Entity> reachable(const Model& model, Entity entity, Kind relation, Way way);

/// The second of those for a transitive relation, and otherwise the first.
std::vector<Entity> led_to(const Model& model, Entity entity, Kind relation, Way way);
bool leads(const Model& model, Entity source, Kind relation, Entity target);

/// Null if there is none.
Pair* find_pair(Model& model, Entity source, Kind relation, Entity target);
const Pair* find_pair(const Model& model, Entity source, Kind relation, Entity target);

Pair& add_pair(Model& model, Entity source, Kind relation, Entity target);
void set_pair(Model& model, Entity source, Kind relation, Entity target, int number);
bool remove_pair(Model& model, Entity source, Kind relation, Entity target);
std::size_t remove_pairs(Model& model, Entity entity, Kind relation, Way way);
std::size_t clear_pairs(Model& model, Kind relation);

/// Takes an entity that is about to die from its parent and its pairs.
void unlink(Model& model, Entity entity);

} // namespace varve::model
