#include "climber.hpp"

#include <algorithm>
#include <numeric>

namespace varve::detail::query_text {
namespace {

// The length of the longest chain of links from an entity. A link that closes a cycle adds none.
class Depths {
public:
    Depths(const Kind& relation, const LinkReader& links, Budget& budget)
        : relation_(relation), links_(links), budget_(budget) {}

    std::size_t of(Entity start) {
        links_.each_target(relation_, start, [this](Entity target) {
            settle(target);
            return true;
        });
        return above(start);
    }

private:
    static constexpr std::size_t open = ~std::size_t{0};

    std::size_t above(Entity entity) {
        std::size_t depth = 0;
        links_.each_target(relation_, entity, [&](Entity target) {
            budget_.spend();
            const std::size_t known = depths_.at(target);
            depth = known != open ? std::max(depth, known + 1) : depth;
            return true;
        });
        return depth;
    }

    // An entity is on the stack twice: to push its targets, and then to take its depth from them.
    void settle(Entity start) {
        for (stack_.emplace_back(start, false); !stack_.empty();) {
            const auto [entity, is_expanded] = stack_.back();
            stack_.pop_back();
            if (is_expanded) {
                depths_[entity] = above(entity);
            } else if (depths_.try_emplace(entity, open).second) {
                stack_.emplace_back(entity, true);
                links_.each_target(relation_, entity, [this](Entity target) {
                    budget_.spend();
                    stack_.emplace_back(target, false);
                    return true;
                });
            }
        }
    }

    const Kind& relation_;
    const LinkReader& links_;
    Budget& budget_;
    EntityMap<std::size_t> depths_;
    std::vector<std::pair<Entity, bool>> stack_;
};

} // namespace

// This is Tarjan's search for strongly connected components, cut short by the first find.
Entity Climber::find(Entity start, const Kind& relation, const Test& test, const LinkReader& links,
                     Budget& budget) {
    path_.clear();
    pending_.assign(1, start);
    do {
        if (!path_.empty() && pending_.size() == path_.back().pending) {
            const Frame done = path_.back();
            path_.pop_back();
            if (done.lowest == done.open_at) {
                close(done.open_at - 1, {});
            } else {
                path_.back().lowest = std::min(path_.back().lowest, done.lowest);
            }
            continue;
        }
        budget.spend();
        const Entity entity = pending_.back();
        pending_.pop_back();
        const auto [at, is_new] = marks_.try_emplace(entity);
        Mark& mark = at->second;
        if (is_new && test(entity)) {
            mark.found = entity;
        }
        if (mark.found) {
            close(0, mark.found);
            return mark.found;
        }
        if (is_new) {
            open_.push_back(&mark);
            mark.open_at = open_.size();
            path_.push_back({mark.open_at, mark.open_at, pending_.size()});
            links.each_target(relation, entity, [this](Entity target) {
                pending_.push_back(target);
                return true;
            });
            std::reverse(pending_.begin() + std::ptrdiff_t(path_.back().pending), pending_.end());
        } else if (mark.open_at != 0) {
            path_.back().lowest = std::min(path_.back().lowest, mark.open_at);
        }
    } while (!path_.empty());
    return {};
}

void Climber::close(std::size_t from, Entity found) noexcept {
    for (; open_.size() > from; open_.pop_back()) {
        *open_.back() = {found, 0};
    }
}

// `clear` would take time for every bucket that the map has ever had.
void Climber::forget() noexcept {
    EntityMap<Mark>().swap(marks_);
}

void sort_by_depth(std::vector<Value>& values, const Kind& relation, bool descending,
                   const LinkReader& links, Budget& budget) {
    Depths depths(relation, links, budget);
    std::vector<std::size_t> keys;
    keys.reserve(values.size());
    std::size_t deepest = 0;
    for (const Value value : values) {
        keys.push_back(depths.of(value.entity));
        deepest = std::max(deepest, keys.back());
    }
    std::vector<std::size_t> starts(deepest + 2);
    for (std::size_t& key : keys) {
        key = descending ? deepest - key : key;
        ++starts[key + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Value> sorted(values.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        sorted[starts[keys[index]]++] = values[index];
    }
    values = std::move(sorted);
}

} // namespace varve::detail::query_text
