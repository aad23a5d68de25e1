// The whole core: worlds, entities, components, queries, batches and commands.
#pragma once

#include <varve/archetype.hpp>
#include <varve/commands.hpp>
#include <varve/component.hpp>
#include <varve/copyable.hpp>
#include <varve/dynamic_query.hpp>
#include <varve/entity.hpp>
#include <varve/error.hpp>
#include <varve/handle.hpp>
#include <varve/limits.hpp>
#include <varve/memory.hpp>
#include <varve/query.hpp>
#include <varve/ref.hpp>
#include <varve/result.hpp>
#include <varve/terms.hpp>
#include <varve/validate.hpp>
#include <varve/world.hpp>
