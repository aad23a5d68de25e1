#pragma once

#include <cstddef>
#include <limits>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>
#include <varve/varve.h>

namespace varve::test {

// Each is a function, because a macro of GoogleTest on every call is slow to compile.
void ok(VarveStatus status, const char* file = __builtin_FILE(), int line = __builtin_LINE());
void refused(VarveStatus status, VarveStatus expected, std::string_view words,
             const char* file = __builtin_FILE(), int line = __builtin_LINE());

// A C allocator that counts, and can be made to run out.
struct Heap {
    [[nodiscard]] VarveWorldOptions options();

    std::size_t held = 0;
    std::size_t allocations_left = std::numeric_limits<std::size_t>::max();
};

// Gives a C++ callable to C: pass `&callable` as the user data.
template <class F, class... Args>
VarveStatus call_user(Args... args, void* user) {
    return (*static_cast<F*>(user))(args...);
}

template <class F>
VarveStatus each_span(const VarveQuery* query, F visit) {
    return varve_query_each_span(query, &call_user<F, const VarveSpan*>, &visit);
}

inline int* ints(const VarveSpan* span, std::size_t column) {
    return static_cast<int*>(span->columns[column]);
}

// A world with two components that are each an int, and a tag. Every byte must come back.
class CApi : public ::testing::Test {
protected:
    CApi();
    ~CApi() override;

    VarveComponent component(const VarveComponentDesc& desc);
    VarveQuery* query(const std::vector<VarveTerm>& terms, bool parents_first = false);
    VarveEntity spawn(int hp);
    void set(VarveEntity entity, VarveComponent type, int value);
    void destroy_world();

    [[nodiscard]] int get(VarveEntity entity, VarveComponent type) const;
    [[nodiscard]] bool has(VarveEntity entity, VarveComponent type) const;
    [[nodiscard]] bool alive(VarveEntity entity) const;
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] std::uint64_t hash() const;

    // What an iteration visits, in order.
    static std::vector<VarveEntity> visited(const VarveQuery* rows);

public:
    Heap heap;
    VarveWorld* world = nullptr;
    VarveCommands* commands = nullptr;
    VarveSchedule* schedule = nullptr;
    VarveComponent health{};
    VarveComponent armour{};
    VarveComponent frozen{};

private:
    std::vector<VarveQuery*> queries_;
};

using Ids = std::vector<VarveEntity>;

} // namespace varve::test
