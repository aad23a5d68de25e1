// The snapshot's own scan finds the entities that nothing has patched. The others, and all of them
// if a term follows links, are tested one by one.
#include "concurrent/draft_scan.hpp"

#include <algorithm>
#include <vector>

#include "concurrent/draft.hpp"
#include "query/ancestry.hpp"

namespace varve::detail {
namespace {

class DraftScan {
public:
    using Visit = void (*)(void* callback, const Runs& runs);

    DraftScan(Draft& draft, std::span<const TermSpec> specs, void* callback, Visit visit)
        : draft_(draft), view_(draft.view), callback_(callback), visit_(visit) {
        for (const TermSpec& spec : specs) {
            add_term(*spec.type, {.use = spec.use, .clause = spec.clause});
        }
        for (const TypeInfo* hidden : {&type_info<Disabled>, &type_info<Prefab>}) {
            if (std::ranges::none_of(terms_, [hidden](const DraftTerm& term) {
                    return same_type(*term.type, *hidden) && !term.role.is_pair();
                })) {
                add_term(*hidden, {.use = Use::without});
            }
        }
    }

    std::size_t run() {
        auto batch = view_.batches.begin();
        const std::size_t batch_count = view_.batches.size();
        SnapshotAccess::scan(view_.version->base, terms_for_snapshot(), this,
                             [](void* self, const Runs& runs) {
                                 static_cast<DraftScan*>(self)->take_from_snapshot(runs);
                             });
        view_.version->for_each_patched([this](Entity entity) { test_unless_patched(entity); });
        for (std::size_t index = 0; index < patch_count_; ++index) {
            test(view_.patches[index].entity);
        }
        for (std::size_t index = 0; index < batch_count; ++index, ++batch) {
            std::ranges::for_each(batch->ids, [this](Entity id) { test_unless_patched(id); });
        }
        return count_;
    }

private:
    struct DraftTerm {
        const TypeInfo* type = nullptr;
        PlanTerm role;
        std::uint32_t index = Layout::none;
        NearestAncestors ancestors{};
    };

    void add_term(const TypeInfo& type, PlanTerm role) {
        const std::uint32_t index = view_.version->index_of(type);
        role.linked = role.is_pair() || role.use == Use::from_parent ||
                      view_.version->image().layout->is_shared(index);
        is_linked_ = is_linked_ || role.linked;
        writes_ = writes_ || role.writes();
        if (role.is_field()) {
            sizes_[field_count_++] = type.size;
        }
        terms_.push_back({&type, role, index});
    }

    // With links, these only narrow the search, and name the two tags so as to skip nothing.
    [[nodiscard]] std::vector<TermSpec> terms_for_snapshot() const {
        std::vector<TermSpec> specs;
        for (const auto& [type, role, index, ancestors] : terms_) {
            if (!is_linked_ || role.is_required()) {
                const Use read = role.is_optional() ? Use::optional_read : Use::read;
                specs.push_back({type, role.writes() ? read : role.use, role.clause});
            }
        }
        if (is_linked_) {
            specs.push_back({&type_info<Disabled>, Use::optional_read});
            specs.push_back({&type_info<Prefab>, Use::optional_read});
        }
        return specs;
    }

    void take_from_snapshot(const Runs& runs) {
        for (std::uint32_t run = 0; run < runs.size; ++run) {
            for (std::uint32_t row = 0; row < runs.counts[run]; ++row) {
                const Entity entity = runs.entities[run][row];
                if (view_.version->is_patched(entity)) {
                    continue;
                }
                if (is_linked_ || view_.patch_at(entity.index()) != nullptr) {
                    test_unless_patched(entity);
                    continue;
                }
                for (std::size_t field = 0; field < field_count_; ++field) {
                    auto* const column =
                        static_cast<std::byte*>(runs.columns[run * field_count_ + field]);
                    values_[field] = column != nullptr ? column + row * sizes_[field] : nullptr;
                }
                deliver(entity);
            }
        }
    }

    // Those that had a patch from the start get their turn later.
    void test_unless_patched(Entity entity) {
        if (view_.patch_index(entity.index()) >= patch_count_) {
            test(entity);
        }
    }

    [[nodiscard]] Found look_up(DraftTerm& term, Entity entity) const {
        if (term.role.is_pair()) {
            return {view_.is_related(entity, term.index) ? this : nullptr};
        }
        if (term.role.use == Use::from_parent) {
            entity = term.ancestors.find(view_, entity, [&](Entity ancestor) {
                return presence_of(view_.see(ancestor, *term.type, term.index)) ==
                       Presence::enabled;
            });
        }
        return term.role.writes() ? view_.find(entity, *term.type, term.index)
                                  : view_.see(entity, *term.type, term.index);
    }

    void test(Entity entity) {
        Verdict verdict(view_.alive(entity) ? 1 : 0);
        std::size_t field = 0;
        for (auto term = terms_.begin(); term != terms_.end() && verdict.candidates() != 0;
             ++term) {
            const Found found = look_up(*term, entity);
            const bool is_there = found && (!found.disabled || term->role.use == Use::present);
            verdict.add(term->role, is_there ? 1 : 0);
            if (term->role.is_field()) {
                values_[field++] = is_there ? const_cast<void*>(found.value) : nullptr;
            }
        }
        if (verdict.finish() != 0) {
            deliver(entity);
        }
    }

    void deliver(Entity entity) {
        ++count_;
        if (visit_ == nullptr) {
            return;
        }
        void** value = values_;
        for (auto term = terms_.begin(); writes_ && term != terms_.end(); ++term) {
            if (term->role.writes() && *value != nullptr) {
                *value = draft_.write(entity, *term->type, nullptr);
            }
            value += term->role.is_field() ? 1 : 0;
        }
        const Entity* first = &entity;
        visit_(callback_, {.entities = &first, .columns = values_, .size = 1, .single_rows = true});
    }

    Draft& draft_;
    const DraftView& view_;
    void* callback_;
    Visit visit_;
    const std::size_t patch_count_ = view_.patches.size();
    std::vector<DraftTerm> terms_;
    std::size_t sizes_[limits::query_terms] = {};
    void* values_[limits::query_terms] = {};
    std::size_t field_count_ = 0;
    std::size_t count_ = 0;
    bool is_linked_ = false;
    bool writes_ = false;
};

} // namespace

std::size_t scan_draft(Draft& draft, std::span<const TermSpec> terms, void* callback,
                       void (*visit)(void* callback, const Runs& runs)) {
    // The callback may destroy or reassign the Transaction.
    const Tether held(draft);
    const Scoped scanning(draft.scans, draft.scans + 1);
    return DraftScan(draft, terms, callback, visit).run();
}

} // namespace varve::detail
