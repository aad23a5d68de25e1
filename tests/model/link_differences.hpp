#pragma once

#include <vector>

#include <varve/diff.hpp>

#include "model/model.hpp"

namespace varve::model {

/// What `Diff::links` should hold.
std::vector<LinkDifference> link_differences(const Model& before, const Model& after);

} // namespace varve::model
