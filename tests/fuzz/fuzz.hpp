// What a libFuzzer target defines, and what it can use. Its last argument is a corpus.
#pragma once

#include <filesystem>
#include <string_view>

namespace varve::fuzz {

// Each target defines these two.
void write_seeds(const std::filesystem::path& corpus);
void try_input(std::string_view input);

void add_seed(const std::filesystem::path& corpus, std::string_view bytes);

// Aborts unless the promise holds.
void require(bool holds, const char* promise);

} // namespace varve::fuzz
