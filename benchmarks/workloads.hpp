// The workloads, written once against a small adapter so that every library gets
// the same inputs and the same timed regions. README.md defines each row.
//
// An adapter owns one world and needs only the members of the rows it takes part in:
//
//   using Id                                   entity handle
//   Id spawn(Position, Velocity, Health)
//   void spawn_batch(const Bodies&, Id* out)
//   void destroy(Id)
//   void end_frame()                           finishes work the library postponed
//   void integrate()                           advance() on each Position and Velocity
//   Position position(Id)
//   void each_body(f)                          f(Position, Velocity, Health), never timed
//   void ignite(Id, Burning), extinguish(Id), bool is_burning(Id)
//   void each_burning(f)                       f(Position, Burning), never timed
//   void add_tags(Id, unsigned mask)
//
// Members that a single workload needs are listed at that workload.
#pragma once

#include "workloads/access.hpp"
#include "workloads/composition.hpp"
#include "workloads/footprint.hpp"
#include "workloads/hierarchy.hpp"
#include "workloads/iteration.hpp"
#include "workloads/lifetime.hpp"
#include "workloads/snapshot.hpp"
