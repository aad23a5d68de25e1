#include "storage/permit.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace varve::detail {
namespace {

const Permit* permit_for(const Store& store) noexcept {
    const Permit* const permit = thread_permit();
    return permit != nullptr && permit->world == &store ? permit : nullptr;
}

const Access* find_access(const Permit& permit, const Access& wanted) noexcept {
    const auto held = std::ranges::find_if(permit.accesses, [&wanted](const Access& access) {
        return access.covers(*wanted.type, wanted.realm);
    });
    return held != permit.accesses.end() ? &*held : nullptr;
}

} // namespace

const Permit*& thread_permit() noexcept {
    thread_local const Permit* permit = nullptr;
    return permit;
}

// A thread that a system has started for itself has no permit, and is the system's to answer for.
bool is_permitted(const Store& store, const Access& wanted) noexcept {
    const Permit* const permit = permit_for(store);
    if (permit == nullptr) {
        return true;
    }
    const Access* const held = find_access(*permit, wanted);
    if (held != nullptr && held->writes) {
        return !permit->parallel;
    }
    return !wanted.writes && (held != nullptr || permit->reads_all);
}

void fail_unpermitted(const Store& store, const Access& wanted) {
    const Permit& permit = *permit_for(store);
    if (const Access* const held = find_access(permit, wanted); held != nullptr && held->writes) {
        fail(Errc::undeclared_access, "the parallel system \"", permit.system, "\" writes ",
             name_in(store, *wanted.type),
             ", so it cannot also reach that through the world. Keep a copy in another component, "
             "or do not make it parallel.");
    }
    const bool resource = wanted.realm == Realm::resources;
    const char* const verb = wanted.writes ? "writes" : "reads";
    fail(Errc::undeclared_access, "the system \"", permit.system, "\" ", verb,
         resource ? " the resource " : " ", name_in(store, *wanted.type),
         " through a captured world or query, and has not declared that. Take it as a ",
         resource ? "Res" : "Query", " parameter, declare it with .", verb,
         resource ? "_resource" : "", ", or take a World& to run alone.");
}

void check_write(const Store& store, const TypeInfo& type, Entity entity) {
    check_access(store, type, Realm::components, true);
    if (store.guarded && store.owns(type_info<Prefab>, entity)) {
        check_prefab_write(store, type);
    }
}

void check_prefab_write(const Store& store, const TypeInfo& type) {
    const Permit* const permit = permit_for(store);
    if (permit != nullptr && !permit->writes_prefabs) {
        fail(Errc::undeclared_access, "the system \"", permit->system, "\" writes ",
             name_in(store, type),
             " on a prefab, which other systems may be copying. Declare it with .writes.");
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
