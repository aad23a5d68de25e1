#include "io/checks.hpp"

#include <fstream>
#include <random>

namespace varve::test {

testing::AssertionResult is_in_state(const World& world, const Snapshot& state) {
    if (const Result<void> valid = validate(world); !valid) {
        return testing::AssertionFailure() << valid.error().message;
    }
    if (const Diff found = diff(state, snapshot(world)); !found.empty()) {
        return testing::AssertionFailure() << to_string(found);
    }
    if (state_hash(world) != state_hash(state)) {
        return testing::AssertionFailure() << "the hashes differ";
    }
    return saved(world) == saved(state) ? testing::AssertionSuccess()
                                        : testing::AssertionFailure() << "the saves differ";
}

testing::AssertionResult fails_with(const Failure& failure, Errc code,
                                    std::initializer_list<std::string_view> parts) {
    return failure.code == code
               ? mentions(failure.message, parts)
               : testing::AssertionFailure() << "another code: " << failure.message;
}

Folder::Folder()
    : path(std::filesystem::temp_directory_path() /
           ("varve-test-" + std::to_string(std::random_device()()))) {
    std::filesystem::create_directory(path);
}

Folder::~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
}

std::size_t Folder::file_count() const {
    return static_cast<std::size_t>(std::distance(std::filesystem::directory_iterator(path), {}));
}

Bytes contents_of(const std::filesystem::path& file) {
    Bytes bytes(std::filesystem::file_size(file));
    std::ifstream(file, std::ios::binary)
        .read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
    return bytes;
}

} // namespace varve::test
