#include "storage/permit.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace varve::detail {
namespace {

const Permit* permit_for(const Store& store) noexcept {
    const Permit* const permit = thread_permit();
    return permit != nullptr && permit->world == &store ? permit : nullptr;
}

} // namespace

const Permit*& thread_permit() noexcept {
    thread_local const Permit* permit = nullptr;
    return permit;
}

// A thread that a system has started for itself has no permit, and is the system's to answer for.
void check_permit(const Store& store, const Access& wanted) {
    const Permit* const permit = permit_for(store);
    if (permit == nullptr) {
        return;
    }
    const auto held = std::ranges::find_if(permit->accesses, [&wanted](const Access& access) {
        return access.covers(*wanted.type, wanted.realm);
    });
    const bool may_write = held != permit->accesses.end() && held->writes;
    const bool may_read = held != permit->accesses.end() || permit->reads_all;
    const bool resource = wanted.realm == Realm::resources;
    if (wanted.writes ? !may_write : !may_read) [[unlikely]] {
        fail(Errc::undeclared_access, "the system \"", permit->system, "\" ",
             wanted.writes ? "writes " : "reads ", resource ? "the resource " : "",
             name_in(store, *wanted.type),
             " through a captured world or query, and has not declared that. Take it as a ",
             resource ? "Res" : "Query", " parameter, declare it with .",
             wanted.writes ? "writes" : "reads", resource ? "_resource" : "",
             ", or take a World& to run alone.");
    }
    if (permit->parallel && may_write) [[unlikely]] {
        fail(Errc::undeclared_access, "the parallel system \"", permit->system, "\" writes ",
             name_in(store, *wanted.type),
             ", so it cannot also reach that through the world. Keep a copy in another component, "
             "or do not make it parallel.");
    }
}

void fail_guarded(const Store& store, std::string_view verb, std::string_view object) {
    const Permit* const permit = permit_for(store);
    fail(Errc::undeclared_access,
         permit != nullptr ? text_of("the system \"", permit->system, "\"") : "a thread",
         " cannot ", verb, object.empty() ? "" : " ", object,
         " while systems may be running side by side. Record the change in a Commands& parameter, "
         "or take a World& to run alone.");
}

std::string_view name_in(const Store& store, const TypeInfo& type) {
    const Component* const component = store.registry.find(type);
    return component != nullptr ? component->type.name : type.name;
}

} // namespace varve::detail
