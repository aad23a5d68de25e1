// The loops that call a user's callback. Columns are never marked `restrict`, because the
// callback may write the same values by id.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include <varve/detail/callback.hpp>
#include <varve/detail/compiler.hpp>
#include <varve/detail/walk.hpp>

namespace varve::detail {

template <class F, class Fields, class Indices = std::make_index_sequence<size_of(Fields{})>>
struct RowLoop;

template <class F, class... Fields, std::size_t... I>
struct RowLoop<F, List<Fields...>, std::index_sequence<I...>> {
    static constexpr bool takes_entity = !std::is_invocable_v<F&, typename Fields::Argument...>;
    static_assert(check_callback<F>());
    static_assert(!takes_entity || std::is_invocable_v<F&, Entity, typename Fields::Argument...>,
                  "the callback must take an optional Entity, then one argument for each data "
                  "term, in order: T&, const T& or, for Optional<T>, a pointer. Tags pass none");

    VARVE_INLINE static void rows(F& callback, [[maybe_unused]] const Entity* entities,
                                  std::size_t count, typename Fields::Type*... columns) {
        for (std::size_t row = 0; row < count; ++row) {
            if constexpr (takes_entity) {
                static_cast<void>(callback(Entity(entities[row]), Fields::at(columns, row)...));
            } else {
                static_cast<void>(callback(Fields::at(columns, row)...));
            }
        }
    }

    static constexpr bool takes_strides = true;

    static void visit_strided(F& callback, const Runs& runs) {
        [[maybe_unused]] const std::size_t strides[] = {runs.strides[I]..., 0};
        [[maybe_unused]] const std::uint64_t boxed = runs.boxed;
        for (std::size_t run = 0; run < runs.size; ++run) {
            [[maybe_unused]] char* cells[] = {
                static_cast<char*>(runs.columns[run * sizeof...(I) + I])..., nullptr};
            const Entity* entity = runs.entities[run];
            for (const Entity* const end = entity + runs.counts[run]; entity != end; ++entity) {
                rows(callback, entity, 1,
                     static_cast<typename Fields::Type*>((boxed >> I & 1U) != 0
                                                             ? *reinterpret_cast<void**>(cells[I])
                                                             : cells[I])...);
                ((cells[I] += strides[I]), ...);
            }
        }
    }

    template <bool SingleRows>
    VARVE_INLINE static void visit(F& callback, const Runs& runs) {
        const Runs local = runs;
        [[maybe_unused]] void* const* columns = local.columns;
        for (std::size_t run = 0; run < local.size; ++run, columns += sizeof...(I)) {
            if constexpr (SingleRows) {
                rows(callback, local.entities[run], 1,
                     static_cast<typename Fields::Type*>(columns[I])...);
            } else {
                prefetch_ahead(local, run, sizeof...(I));
                rows(callback, local.entities[run], local.counts[run],
                     static_cast<typename Fields::Type*>(columns[I])...);
            }
        }
    }
};

template <class F, class Fields, class Indices = std::make_index_sequence<size_of(Fields{})>>
struct SpanLoop;

template <class F, class... Fields, std::size_t... I>
struct SpanLoop<F, List<Fields...>, std::index_sequence<I...>> {
    using Entities = std::span<const Entity>;
    static constexpr bool takes_strides = false;
    static constexpr bool takes_entities =
        std::is_invocable_v<F&, Entities, std::span<typename Fields::Type>...>;
    static_assert(takes_entities || std::is_invocable_v<F&, std::span<typename Fields::Type>...>,
                  "the callback must take an optional span of entities, then one span for each "
                  "data term, in order");

    template <bool SingleRows>
    VARVE_INLINE static void visit(F& callback, const Runs& runs) {
        const Runs local = runs;
        [[maybe_unused]] void* const* columns = local.columns;
        for (std::size_t run = 0; run < local.size; ++run, columns += sizeof...(I)) {
            if constexpr (!SingleRows) {
                prefetch_ahead(local, run, sizeof...(I));
            }
            [[maybe_unused]] const std::size_t count = SingleRows ? 1 : local.counts[run];
            if constexpr (takes_entities) {
                static_cast<void>(callback(Entities(local.entities[run], count),
                                           Fields::run(columns[I], count)...));
            } else {
                static_cast<void>(callback(Fields::run(columns[I], count)...));
            }
        }
    }
};

#if VARVE_HAS_VECTOR_LOOP
template <class Loop, class F>
VARVE_NOINLINE VARVE_VECTOR_TARGET VARVE_VECTOR_OPTIMIZE void visit_vectorised(F& callback,
                                                                               const Runs& runs) {
    Loop::template visit<false>(callback, runs);
}
#endif

template <class Loop, class F>
VARVE_INLINE void visit_runs(F& callback, const Runs& runs) {
    if constexpr (Loop::takes_strides) {
        if (runs.strides != nullptr) {
            Loop::visit_strided(callback, runs);
            return;
        }
    }
    if (runs.single_rows) {
        Loop::template visit<true>(callback, runs);
#if VARVE_HAS_VECTOR_LOOP
    } else if (runs.vectorise) {
        visit_vectorised<Loop>(callback, runs);
#endif
    } else {
        Loop::template visit<false>(callback, runs);
    }
}

template <class Loop, class F>
void run_loop(Runs& runs, F& callback) {
    Walk walk(runs);
    while (walk.next()) {
        visit_runs<Loop>(callback, runs);
    }
}

} // namespace varve::detail
