// The whole core: worlds, entities, components, queries, batches, commands, links and observers.
#pragma once

#include <varve/archetype.hpp>
#include <varve/commands.hpp>
#include <varve/component.hpp>
#include <varve/copyable.hpp>
#include <varve/dynamic_query.hpp>
#include <varve/entity.hpp>
#include <varve/entity_range.hpp>
#include <varve/error.hpp>
#include <varve/handle.hpp>
#include <varve/hierarchy.hpp>
#include <varve/limits.hpp>
#include <varve/memory.hpp>
#include <varve/names.hpp>
#include <varve/observer.hpp>
#include <varve/prefabs.hpp>
#include <varve/query.hpp>
#include <varve/ref.hpp>
#include <varve/relations.hpp>
#include <varve/result.hpp>
#include <varve/terms.hpp>
#include <varve/validate.hpp>
#include <varve/world.hpp>
