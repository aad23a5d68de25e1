#include <varve/scan.hpp>

#include "base/fail.hpp"
#include "history/image.hpp"
#include "history/snapshot_scan.hpp"
#include "state/schedules.hpp"
#include "state/source.hpp"
#include "type/description.hpp"
#include "world/state.hpp"

namespace varve {
namespace {

void check_scan(std::span<const Term> terms) {
    if (terms.size() > limits::query_terms) {
        detail::fail(Errc::limit_reached, "the scan has ", terms.size(),
                     " terms, and the limit is ", limits::query_terms, ".");
    }
    for (const Term& term : terms) {
        if (term.target || term.use == Use::write || term.use == Use::optional_write ||
            term.use >= Use::changed) {
            detail::fail(Errc::invalid_query, "a scan cannot write, track changes or take a "
                                              "target. Use World::query for that.");
        }
    }
}

std::vector<detail::TermSpec> specs_to_scan(const World& world, std::span<const Term> terms) {
    check_scan(terms);
    std::vector<detail::TermSpec> specs;
    specs.reserve(terms.size());
    for (const Term& term : terms) {
        specs.push_back({&detail::type_of(detail::WorldAccess::state(world), term.component),
                         term.use, term.clause});
    }
    return specs;
}

bool pass_on(const detail::Runs& runs, detail::ScanCallback callback) {
    for (std::size_t run = 0; run < runs.size; ++run) {
        if (!callback.call(callback.closure,
                           {runs.entities[run], runs.single_rows ? 1 : runs.counts[run]})) {
            return false;
        }
    }
    return true;
}

bool is_programs(ValueType type) {
    return !detail::belongs_to_schedules(type) && type.name() != "flecs.script.Ledgers";
}

} // namespace

bool detail::scan_runs(const World& world, std::span<const Term> terms, ScanCallback callback) {
    const std::vector<detail::TermSpec> specs = specs_to_scan(world, terms);
    detail::Runs& runs = detail::open_uncached(detail::WorldAccess::state(world), specs);
    for (detail::Walk walk(runs); walk.next();) {
        if (!pass_on(runs, callback)) {
            return false;
        }
    }
    return true;
}

bool detail::scan_runs(const Snapshot& snapshot, std::span<const Term> terms,
                       ScanCallback callback) {
    check_scan(terms);
    struct Visitor {
        ScanCallback callback;
        bool stopped = false;
    } visitor{callback};
    const auto visit = [](void* closure, const detail::Runs& runs) {
        Visitor& self = *static_cast<Visitor*>(closure);
        self.stopped = !pass_on(runs, self.callback);
    };
    detail::scan_by_id(snapshot, terms, &visitor, visit, visitor.stopped);
    return !visitor.stopped;
}

std::size_t count_matches(const World& world, std::span<const Term> terms) {
    return detail::count_uncached(detail::WorldAccess::state(world), specs_to_scan(world, terms));
}

std::size_t count_matches(const Snapshot& snapshot, std::span<const Term> terms) {
    check_scan(terms);
    return detail::scan_by_id(snapshot, terms, nullptr, nullptr, false);
}

std::vector<StoredResource> resources_of(const World& world) {
    const auto& state = detail::state_to_read(detail::WorldAccess::state(world), "list resources");
    std::vector<StoredResource> found;
    for (const detail::Resources::Entry& entry : state.resources.entries()) {
        const ValueType type = detail::StateAccess::wrap(*entry.type);
        if (entry.value != nullptr && is_programs(type)) {
            const detail::Component* const component = state.registry.find(*entry.type);
            found.push_back({component != nullptr ? component->type.name : type.name(), type,
                             entry.value,
                             component != nullptr ? component->public_id : ComponentId{}});
        }
    }
    return found;
}

std::vector<StoredResource> resources_of(const Snapshot& snapshot) {
    const detail::Image& image = detail::SnapshotAccess::image(snapshot);
    std::vector<StoredResource> found;
    for (const detail::Image::Resource& resource : image.resources) {
        const ValueType type = detail::StateAccess::wrap(*resource.type);
        if (is_programs(type)) {
            const bool is_registered = resource.component != detail::Layout::none;
            found.push_back(
                {image.name_of(resource), type, resource.value->block(0),
                 is_registered ? image.layout->types[resource.component].id : ComponentId{}});
        }
    }
    return found;
}

void set_resource(World& world, ValueType type, const void* value) {
    const detail::TypeInfo& own = detail::StateAccess::unwrap(type);
    detail::set_resource(detail::WorldAccess::state(world), own, detail::source_for(own, value));
}

} // namespace varve
