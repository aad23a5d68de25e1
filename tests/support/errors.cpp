#include "support/errors.hpp"

#include <cstddef>

#include "support/components.hpp"
#include "support/ids.hpp"

namespace varve::test {
namespace {

// Ids in iteration order, each with its components, their enabled bits and their bytes.
std::string contents_of(const World& world) {
    Ids ids;
    const auto collect = [&ids](Entity entity) { append(ids, entity); };
    world.each(collect);
    world.each<AnyOf<Disabled, Prefab>>(collect);

    std::string contents = std::to_string(world.size());
    for (const Entity entity : ids) {
        contents += ' ' + to_string(entity);
        for (const ComponentValue component : world.components(entity)) {
            contents += world.enabled(entity, component.id) ? '+' : '-';
            contents += std::to_string(component.id.index());
            if (const std::size_t size = world.info(component.id).size; size != 0) {
                contents.append(static_cast<const char*>(component.value), size);
            }
        }
    }
    return contents;
}

void expect_contents(const World& world, const std::string& before, const Call& call) {
    if (contents_of(world) != before) {
        ADD_FAILURE_AT(call.file, call.line) << "the call that threw changed the world";
    }
}

} // namespace

std::string expect_error(const World* unchanged, Errc code, const Call& call) {
    const std::string before = unchanged != nullptr ? contents_of(*unchanged) : "";
    try {
        call.run(call.closure);
    } catch (const Error& error) {
        if (error.code() != code) {
            ADD_FAILURE_AT(call.file, call.line)
                << "expected error code " << static_cast<int>(code) << ", but got "
                << static_cast<int>(error.code()) << ": " << error.what();
        }
        if (unchanged != nullptr) {
            expect_contents(*unchanged, before, call);
        }
        return error.what();
    }
    ADD_FAILURE_AT(call.file, call.line) << "expected a varve::Error, but nothing was thrown";
    return {};
}

void expect_rolled_back(const World& world, const Call& call) {
    const std::string before = contents_of(world);
    const int live = Counted::live();
    try {
        call.run(call.closure);
        ADD_FAILURE_AT(call.file, call.line) << "expected a constructor to throw";
    } catch (const Counted::Failure&) {
        expect_contents(world, before, call);
        if (Counted::live() != live) {
            ADD_FAILURE_AT(call.file, call.line)
                << "live values went from " << live << " to " << Counted::live();
        }
    }
    Counted::never_fail();
}

testing::AssertionResult mentions(const std::string& message,
                                  std::initializer_list<std::string_view> parts) {
    for (const std::string_view part : parts) {
        if (message.find(part) == std::string::npos) {
            return testing::AssertionFailure() << '"' << part << "\" is not in: " << message;
        }
    }
    return testing::AssertionSuccess();
}

testing::AssertionResult is_valid(const World& world) {
    const Result<void> audit = validate(world);
    if (!audit) {
        return testing::AssertionFailure() << audit.error().message;
    }
    return testing::AssertionSuccess();
}

} // namespace varve::test
