#include "fixture.hpp"

#include <fstream>
#include <random>

namespace varve::script_test {

std::string Stage::run(std::string_view text) {
    const Result<Script> script = Script::parse(text, "s", limits);
    const Result<void> done = script ? runner.run(script.value()) : script.error();
    EXPECT_TRUE(validate(world));
    return done ? "" : done.error().message;
}

std::string Stage::load(std::string_view text) {
    const Result<void> done = runner.load(Script::parse(text, "s").value());
    EXPECT_TRUE(validate(world));
    return done ? "" : done.error().message;
}

std::string Stage::value(std::string_view expression) {
    const Result<ValueArray> result = runner.evaluate(expression);
    if (!result) {
        return result.error().message;
    }
    std::string text;
    const NamesView names = std::as_const(world).names();
    append_json(text, result.value()[0], &names);
    return text;
}

Folder::Folder()
    : path(std::filesystem::temp_directory_path() /
           ("varve-script-" + std::to_string(std::random_device()()))) {
    std::filesystem::create_directory(path);
}

Folder::~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
}

std::filesystem::path Folder::write(const std::string& name, std::string_view text) const {
    std::filesystem::create_directories((path / name).parent_path());
    std::ofstream(path / name, std::ios::binary) << text;
    return path / name;
}

} // namespace varve::script_test
