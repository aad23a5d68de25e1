#include "paths.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace varve::command {
namespace {

std::string segment_for(std::string_view name) {
    std::string segment = name.empty() ? "#" : name[0] == '#' ? "\\" : "";
    for (const char letter : name) {
        segment += letter == '.' || letter == '\\' ? "\\" : "";
        segment += letter;
    }
    return segment;
}

// An entity, or with a dot after its segment, all that is under it. The two are sorted apart, as
// "a-b" comes between "a" and "a.b".
struct Branch {
    std::string text;
    Entity entity;
    std::size_t prefix_size = 0;
    bool is_descendants = false;
};

// A stack, with the first in order on top.
class Branches {
public:
    explicit Branches(const StateReader& state) : state_(state) {}

    void add(Entity entity, std::size_t prefix_size) {
        std::string segment = segment_for(state_.names().get(entity));
        if (!state_.hierarchy().children(entity).empty()) {
            stack_.push_back({segment + '.', entity, prefix_size, true});
        }
        stack_.push_back({std::move(segment), entity, prefix_size, false});
    }

    void sort_from(std::size_t first) {
        std::sort(stack_.begin() + static_cast<std::ptrdiff_t>(first), stack_.end(),
                  [](const Branch& left, const Branch& right) {
                      const int order = left.text.compare(right.text);
                      return order != 0 ? order > 0 : left.entity.index() > right.entity.index();
                  });
    }

    Branch take() {
        Branch top = std::move(stack_.back());
        stack_.pop_back();
        return top;
    }

    // Unnamed siblings have one path, so their children are sorted together.
    void open(const Branch& branch) {
        std::vector<Entity> parents{branch.entity};
        while (!stack_.empty() && stack_.back().prefix_size == branch.prefix_size &&
               stack_.back().text == branch.text) {
            parents.push_back(take().entity);
        }
        const std::size_t first = stack_.size();
        for (const Entity parent : parents) {
            for (const Entity child : state_.hierarchy().children(parent)) {
                add(child, branch.prefix_size + branch.text.size());
            }
        }
        sort_from(first);
    }

    [[nodiscard]] bool empty() const noexcept { return stack_.empty(); }

private:
    const StateReader& state_;
    std::vector<Branch> stack_;
};

} // namespace

std::string path_of(const StateReader& state, Entity entity) {
    std::string backwards;
    for (Entity at = state.alive(entity) ? entity : Entity{}; at;
         at = state.hierarchy().parent(at)) {
        const std::string segment = segment_for(state.names().get(at));
        backwards += backwards.empty() ? "" : ".";
        backwards.append(segment.rbegin(), segment.rend());
    }
    return {backwards.rbegin(), backwards.rend()};
}

void each_by_path(const StateReader& state,
                  const std::function<void(Entity, std::string_view path)>& visit) {
    Branches branches(state);
    for (std::size_t slot = 0, slots = state.slots(); slot != slots; ++slot) {
        const Entity entity = state.occupant(static_cast<std::uint32_t>(slot));
        if (state.alive(entity) && !state.hierarchy().parent(entity)) {
            branches.add(entity, 0);
        }
    }
    branches.sort_from(0);

    std::string path;
    while (!branches.empty()) {
        const Branch branch = branches.take();
        path.resize(branch.prefix_size);
        path += branch.text;
        if (branch.is_descendants) {
            branches.open(branch);
        } else {
            visit(branch.entity, path);
        }
    }
}

} // namespace varve::command
