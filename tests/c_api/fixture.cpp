#include "c_api/fixture.hpp"

#include <new>
#include <utility>

namespace varve::test {

void ok(VarveStatus status, const char* file, int line) {
    if (status != VARVE_OK) {
        ADD_FAILURE_AT(file, line) << varve_status_name(status) << ": " << varve_last_error();
    }
}

void refused(VarveStatus status, VarveStatus expected, std::string_view words, const char* file,
             int line) {
    const std::string_view message = varve_last_error();
    if (status != expected || message.find(words) == std::string_view::npos) {
        ADD_FAILURE_AT(file, line)
            << "Expected " << varve_status_name(expected) << " with \"" << words << "\", but got "
            << varve_status_name(status) << ": " << message;
    }
}

VarveWorldOptions Heap::options() {
    const auto allocate = [](std::size_t size, std::size_t alignment, void* user) -> void* {
        Heap& heap = *static_cast<Heap*>(user);
        if (heap.allocations_left == 0) {
            return nullptr;
        }
        --heap.allocations_left;
        heap.held += size;
        return ::operator new(size, std::align_val_t{alignment});
    };
    const auto deallocate = [](void* block, std::size_t size, std::size_t alignment, void* user) {
        static_cast<Heap*>(user)->held -= size;
        ::operator delete(block, std::align_val_t{alignment});
    };
    return {.allocator = {allocate, deallocate, this}};
}

CApi::CApi() {
    const VarveWorldOptions options = heap.options();
    ok(varve_world_create(&options, &world));
    ok(varve_commands_create(world, &commands));
    ok(varve_schedule_create(world, nullptr, &schedule));
    health = component({.name = "Health", .size = sizeof(int)});
    armour = component({.name = "Armour", .size = sizeof(int)});
    frozen = component({.name = "Frozen"});
}

CApi::~CApi() {
    for (VarveQuery* const made : queries_) {
        ok(varve_query_destroy(made));
    }
    ok(varve_schedule_destroy(schedule));
    ok(varve_commands_destroy(commands));
    destroy_world();
    EXPECT_EQ(heap.held, 0U);
}

VarveComponent CApi::component(const VarveComponentDesc& desc) {
    VarveComponent id;
    ok(varve_component_register(world, &desc, &id));
    return id;
}

VarveQuery* CApi::query(const std::vector<VarveTerm>& terms, bool parents_first) {
    const VarveQueryDesc desc{terms.data(), terms.size(), parents_first};
    ok(varve_query_create(world, &desc, &queries_.emplace_back()));
    return queries_.back();
}

VarveEntity CApi::spawn(int hp) {
    const VarveValue value{health, &hp};
    VarveEntity entity;
    ok(varve_spawn(world, &value, 1, &entity));
    return entity;
}

void CApi::set(VarveEntity entity, VarveComponent type, int value) {
    ok(varve_set(world, entity, type, &value));
}

void CApi::destroy_world() {
    ok(varve_world_destroy(std::exchange(world, nullptr)));
}

int CApi::get(VarveEntity entity, VarveComponent type) const {
    const void* value;
    ok(varve_get(world, entity, type, &value));
    return value != nullptr ? *static_cast<const int*>(value) : -1;
}

bool CApi::has(VarveEntity entity, VarveComponent type) const {
    bool answer;
    ok(varve_has(world, entity, type, &answer));
    return answer;
}

bool CApi::alive(VarveEntity entity) const {
    bool answer;
    ok(varve_alive(world, entity, &answer));
    return answer;
}

std::size_t CApi::size() const {
    std::size_t answer;
    ok(varve_world_size(world, &answer));
    return answer;
}

std::uint64_t CApi::hash() const {
    std::uint64_t answer;
    ok(varve_state_hash(world, &answer));
    return answer;
}

Ids CApi::visited(const VarveQuery* rows) {
    Ids ids;
    ok(each_span(rows, [&](const VarveSpan* span) {
        ids.insert(ids.end(), span->entities, span->entities + span->count);
        return VARVE_OK;
    }));
    return ids;
}

} // namespace varve::test
