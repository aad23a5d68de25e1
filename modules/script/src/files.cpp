#include "files.hpp"

#include <algorithm>
#include <utility>

namespace varve::detail::script {
namespace {

namespace fs = std::filesystem;

// With symbolic links followed, as far as it exists.
fs::path real_path(const fs::path& path) {
    std::error_code error;
    fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
    return real.has_filename() ? real : real.parent_path();
}

bool lies_in(const fs::path& file, const fs::path& folder) {
    return !folder.empty() &&
           std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first ==
               folder.end();
}

} // namespace

Contents read_again(const Contents& contents, const ScriptLimits& limits) {
    Contents now;
    for (const auto& [file, bytes] : contents) {
        now[file] = read_bytes(file, limits.file_size);
    }
    return now;
}

Result<std::shared_ptr<const Program>> Files::read(const fs::path& file, std::string name) {
    std::error_code error;
    const fs::path whole = fs::absolute(file, error);
    const std::optional<std::string>& bytes = contents[whole] =
        read_bytes(whole, options_.limits.file_size);
    if (!bytes) {
        return Failure{Errc::io,
                       "cannot read " + name +
                           (fs::exists(whole, error) ? ": it is not a file that can be opened."
                                                     : ": there is no such file.")};
    }
    return parse({std::move(name), {}, whole}, *bytes, Grammar::statements, options_.limits);
}

const Program* Files::include(const Source& from, const Stmt& statement) {
    if (options_.includes == ScriptIncludes::forbid) {
        fail("this program does not let scripts include files.");
    }
    std::u8string text(statement.text.begin(), statement.text.end());
    std::ranges::replace(text, u8'\\', u8'/');
    const fs::path relative = text.ends_with(u8".flecs") ? text : text + u8".flecs";
    if (relative.has_root_path() || std::ranges::count(relative, fs::path("..")) != 0) {
        fail("the path of an include cannot be absolute, or have '..' in it.");
    }
    const fs::path file =
        (from.file.empty() ? options_.include_root : from.file.parent_path()) / relative;
    const fs::path real = real_path(file);
    if (!options_.include_root.empty() && !lies_in(real, real_path(options_.include_root))) {
        fail(in_quotes(statement.text) + " lies outside the folder that scripts may include from.");
    }
    for (const Source* above = &from; above != nullptr; above = includers_[above]) {
        if (!above->file.empty() && real_path(above->file) == real) {
            fail(in_quotes(above->name) +
                 " would include itself, so there is no end to the include depth.");
        }
    }
    if (included_.contains(real)) {
        return nullptr;
    }

    const std::size_t slash = from.file.empty() ? std::string::npos : from.name.rfind('/');
    auto program = read(file, from.name.substr(0, slash + 1) + text_of(relative));
    if (!program && program.error().code == Errc::io) {
        throw Fault({}, program.error().message, Errc::io);
    }
    if (!program) {
        throw Reported(program.error());
    }
    includers_[&program.value()->source] = &from;
    return (included_[real] = std::move(program).value()).get();
}

} // namespace varve::detail::script
