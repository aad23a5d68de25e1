// Rows for features that few libraries share, and rows held against another row or a fixed bound.
// Adapters follow workloads.hpp; each workload lists the further members that it needs.
#pragma once

#include "workloads.hpp"
#include "workloads/filtering.hpp"
#include "workloads/scaling.hpp"
#include "workloads/spawning.hpp"
#include "workloads/tables.hpp"
#include "workloads/writing.hpp"
