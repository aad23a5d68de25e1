// The iterator behind range-for over a query.
#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>

#include <varve/detail/walk.hpp>

namespace varve::detail {

struct QueryEnd {};

template <class Fields, class Indices = std::make_index_sequence<size_of(Fields{})>>
class QueryIterator;

// It never passes its own address to compiled code, so that its members can stay in registers.
template <class... Fields, std::size_t... I>
class QueryIterator<List<Fields...>, std::index_sequence<I...>> {
public:
    using value_type = std::tuple<Entity, typename Fields::Argument...>;
    using difference_type = std::ptrdiff_t;

    VARVE_INLINE explicit QueryIterator(Runs& runs) noexcept : runs_(&runs) {}

    VARVE_INLINE QueryIterator(QueryIterator&& other) noexcept
        : runs_(std::exchange(other.runs_, nullptr)), at_(std::exchange(other.at_, {})) {}

    QueryIterator& operator=(QueryIterator&& other) noexcept {
        std::swap(runs_, other.runs_);
        std::swap(at_, other.at_);
        return *this;
    }

    VARVE_INLINE ~QueryIterator() {
        if (runs_ != nullptr) {
            close(*runs_, at_.run, at_.row + 1);
        }
    }

    VARVE_INLINE value_type operator*() const noexcept {
        return value_type(
            at_.entities[at_.row],
            Fields::at(static_cast<typename Fields::Type*>(at_.columns[I]), at_.row)...);
    }

    VARVE_INLINE QueryIterator& operator++() {
        if (++at_.row == at_.count) [[unlikely]] {
            next_run();
        }
        return *this;
    }

    void operator++(int) { ++*this; }

    VARVE_INLINE bool operator==(QueryEnd /*end*/) const noexcept { return at_.row == at_.count; }

    VARVE_INLINE void next_run() {
        at_.row = 0;
        at_.count = 0;
        if (++at_.run >= runs_->size) {
            at_.run = 0;
            if (!advance(*runs_)) {
                finish(*std::exchange(runs_, nullptr));
                return;
            }
        }
        at_.count = runs_->single_rows ? 1 : runs_->counts[at_.run];
        VARVE_ASSUME(at_.count != 0);
        at_.entities = runs_->entities[at_.run];
        ((at_.columns[I] = runs_->columns[at_.run * sizeof...(I) + I]), ...);
    }

private:
    struct Position {
        std::size_t row = 0;
        std::size_t count = 0;
        std::uint32_t run = 0;
        const Entity* entities = nullptr;
        void* columns[sizeof...(I) + 1] = {};
    };

    Runs* runs_;
    Position at_;
};

} // namespace varve::detail
