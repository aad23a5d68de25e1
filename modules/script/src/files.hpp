// The files of one run: reading them, keeping includes within bounds, and noticing changes.
#pragma once

#include <exception>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "syntax/tree.hpp"

namespace varve::detail::script {

// The bytes of each file that was asked for, or none if it could not be read. Comparing contents
// notices the edits that a file's time and size do not show.
using Contents = std::map<std::filesystem::path, std::optional<std::string>>;

// The same files as they are now.
[[nodiscard]] Contents read_again(const Contents& contents, const ScriptLimits& limits);

class Files {
public:
    explicit Files(const ScriptOptions& options) noexcept : options_(options) {}

    [[nodiscard]] Result<std::shared_ptr<const Program>> read(const std::filesystem::path& file,
                                                              std::string name);

    // The program lives as long as this. Null if the run has included the file before.
    const Program* include(const Source& from, const Stmt& statement);

    Contents contents;

private:
    const ScriptOptions& options_;
    std::map<std::filesystem::path, std::shared_ptr<const Program>> included_;
    std::map<const Source*, const Source*> includers_;
};

// A failure that has its place in its message already.
struct Reported : std::exception {
    explicit Reported(Failure reason) : failure(std::move(reason)) {}

    Failure failure;
};

} // namespace varve::detail::script
