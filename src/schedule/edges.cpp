// Finds which systems of a phase must wait for which, and why.
#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "schedule/order.hpp"

namespace varve::detail {
namespace {

class EdgeFinder {
public:
    EdgeFinder(Order::Systems phase, std::vector<Order::Edge>& edges) noexcept
        : phase_(phase), edges_(edges) {}

    void run() {
        for (SystemData* system : phase_) {
            system_ = system;
            first_edge_ = edges_.size();
            add_constraints();
            add_conflicts();
            add_barriers();
        }
    }

private:
    // The last writer of something, and who has read it since.
    struct Users {
        std::string what;
        const SystemData* writer = nullptr;
        std::vector<const SystemData*> readers;
    };

    [[nodiscard]] Order::Systems earlier() const noexcept {
        return phase_.first(system_->position - phase_.front()->position);
    }

    void add(const SystemData& first, const std::string& reason) {
        const auto own = std::span(edges_).subspan(first_edge_);
        const auto known = std::ranges::find(own, &first, &Order::Edge::first);
        if (known != own.end()) {
            known->reason.append("\n").append(reason);
        } else if (&first != system_) {
            edges_.push_back({&first, system_, reason});
        }
    }

    void add_constraints() {
        for (const SystemData* other : earlier()) {
            if (std::ranges::count(other->before, system_->name) != 0) {
                add(*other, "ordered by before");
            }
            if (std::ranges::count(system_->after, other->name) != 0) {
                add(*other, "ordered by after");
            }
        }
    }

    void use(Users& users, bool writes) {
        if (users.writer != nullptr && (!writes || users.readers.empty())) {
            add(*users.writer, users.what + (writes ? ": both write" : ": written, then read"));
        }
        if (!writes) {
            users.readers.push_back(system_);
            return;
        }
        for (const SystemData* reader : std::exchange(users.readers, {})) {
            add(*reader, users.what + ": read, then written");
        }
        users.writer = system_;
    }

    Users& users_of(const Access& access) {
        const auto [entry, is_new] = by_type_.try_emplace({access.realm, access.type->hash});
        if (is_new) {
            constexpr const char* realms[] = {"", "resource ", "events "};
            entry->second.what = text_of(realms[static_cast<std::size_t>(access.realm)],
                                         name_in(system_->world, *access.type));
            if (access.realm != Realm::events) {
                entry->second.readers = reading_all_;
            }
        }
        return entry->second;
    }

    void add_conflicts() {
        for (const Access& access : system_->accesses) {
            use(users_of(access), access.writes);
        }
        if (system_->reads_all) {
            for (auto& [key, users] : by_type_) {
                if (key.first != Realm::events && users.writer != system_ &&
                    (users.readers.empty() || users.readers.back() != system_)) {
                    use(users, false);
                }
            }
            reading_all_.push_back(system_);
        }
        // Commands::instantiate copies a prefab's values at once.
        for (const SystemData* other : earlier()) {
            if ((other->records && system_->may_write_prefabs) ||
                (other->may_write_prefabs && system_->records)) {
                add(*other, "one may write a prefab that the other copies");
            }
        }
    }

    void add_barriers() {
        const auto own = [this] { return std::span(edges_).subspan(first_edge_); };
        const auto follows = [&](const SystemData& barrier) {
            return std::ranges::any_of(own(), [&barrier](const Order::Edge& edge) {
                return edge.first->position > barrier.position;
            });
        };
        if (barrier_ != nullptr && !follows(*barrier_) &&
            (!system_->exclusive || barrier_->position + 1 == system_->position)) {
            add(*barrier_, barrier_->flushes ? "commands are flushed" : "exclusive");
        }
        for (const SystemData* other : system_->exclusive ? earlier() : Order::Systems()) {
            if (barrier_ == nullptr || other->position > barrier_->position) {
                add(*other, "exclusive");
            }
        }
        barrier_ = system_->exclusive || system_->flushes ? system_ : barrier_;
    }

    Order::Systems phase_;
    std::vector<Order::Edge>& edges_;
    const SystemData* system_ = nullptr;
    std::size_t first_edge_ = 0;
    std::map<std::pair<Realm, std::uint64_t>, Users> by_type_;
    std::vector<const SystemData*> reading_all_;
    const SystemData* barrier_ = nullptr;
};

} // namespace

void find_edges(Order::Systems phase, std::vector<Order::Edge>& edges) {
    EdgeFinder(phase, edges).run();
}

} // namespace varve::detail
