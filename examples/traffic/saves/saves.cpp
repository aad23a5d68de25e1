#include "saves.hpp"

#include <cstdio>

#ifdef VARVE_HAS_IO
#include <filesystem>
#include <system_error>

#include <varve/io.hpp>

#include "../city/survey.hpp"
#endif

namespace traffic {

namespace {

bool cannot(const char* verb, const std::string& path, const std::string& reason) {
    std::fprintf(stderr, "varve-traffic: cannot %s '%s': %s.\n", verb, path.c_str(),
                 reason.c_str());
    return false;
}

} // namespace

#ifdef VARVE_HAS_IO

namespace {

bool succeeds(const varve::Result<void>& result) {
    if (!result) {
        std::fprintf(stderr, "varve-traffic: %s\n", result.error().message.c_str());
    }
    return static_cast<bool>(result);
}

} // namespace

bool can_save_city(const std::string& path) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) {
        return cannot("save", path, "it is a folder");
    }
    const std::filesystem::path folder = std::filesystem::path(path).parent_path();
    return folder.empty() || std::filesystem::is_directory(folder, ignored) ||
           cannot("save", path, "there is no such folder");
}

bool save_city(const varve::World& world, const std::string& path) {
    std::fflush(stdout);
    std::fprintf(stderr, "saving %s\n", path.c_str());
    return succeeds(varve::save(world, path));
}

bool load_city(varve::World& world, const std::string& path) {
    std::fprintf(stderr, "loading %s\n", path.c_str());
    if (!succeeds(varve::load(world, path))) {
        return false;
    }
    const char* const fault = find_fault(world);
    return fault == nullptr || cannot("load", path, fault);
}

#else

namespace {

constexpr const char* without_io = "this build has no varve::io. Install libzstd-dev, "
                                   "libxxhash-dev and libsimdjson-dev, and build again";

} // namespace

bool can_save_city(const std::string& path) {
    return cannot("save", path, without_io);
}

bool save_city(const varve::World& /*world*/, const std::string& path) {
    return can_save_city(path);
}

bool load_city(varve::World& /*world*/, const std::string& path) {
    return cannot("load", path, without_io);
}

#endif

} // namespace traffic
