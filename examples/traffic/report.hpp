#pragma once

#include <cstdint>
#include <vector>

#include "city/city.hpp"

namespace traffic {

void print_start(const City& city);

/// On stderr: a line that updates on a terminal, and otherwise ten lines in all.
void print_progress(std::uint64_t ticks_done, std::uint64_t ticks);

void print_timings(const varve::Schedule& schedule);
void print_end(const City& city, std::vector<float> milliseconds);

} // namespace traffic
