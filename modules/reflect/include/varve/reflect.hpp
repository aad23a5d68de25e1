// Names and fields for types. One declaration serves saves, JSON, hashes, diffs and prefabs.
#pragma once

#include <varve/reflect/declare.hpp>
#include <varve/reflect/text.hpp>
#include <varve/reflect/type.hpp>
#include <varve/reflect/value.hpp>
