#include <varve/transaction.hpp>

#include "base/fail.hpp"
#include "concurrent/commit.hpp"
#include "concurrent/draft.hpp"
#include "concurrent/draft_scan.hpp"

namespace varve {

TransactionHierarchy::TransactionHierarchy(detail::Draft& draft) noexcept
    : HierarchyView(draft.view), draft_(&draft) {}

void TransactionHierarchy::attach_batch(std::span<const Entity> children, Entity parent) {
    draft_->check_active();
    if (!draft_->view.alive(parent)) {
        detail::fail_not_alive("attach a child to", parent);
    }
    draft_->relink(children, parent);
}

std::size_t TransactionHierarchy::detach_batch(std::span<const Entity> children) {
    return draft_->relink(children, {});
}

detail::Draft& Transaction::draft() const {
    if (draft_.get() == nullptr) [[unlikely]] {
        detail::fail(Errc::detached, "the transaction has no world: it was moved from, or its "
                                     "world was destroyed. Begin a new one.");
    }
    auto& draft = static_cast<detail::Draft&>(*draft_.get());
    draft.check_active();
    return draft;
}

detail::Editor& Transaction::editor() const {
    return draft();
}

bool Transaction::alive(Entity entity) const {
    return draft().view.alive(entity);
}

std::size_t Transaction::size() const {
    return draft().view.live;
}

std::vector<ComponentValue> Transaction::components(Entity entity) const {
    return draft().components(entity);
}

const void* Transaction::read(Entity entity, const detail::TypeInfo& type, const char* verb) const {
    return draft().read(entity, type, verb);
}

void* Transaction::write(Entity entity, const detail::TypeInfo& type, const char* verb) {
    return draft().write(entity, type, verb);
}

bool Transaction::has(Entity entity, ComponentId id) const {
    return try_get(entity, id) != nullptr;
}

const void* Transaction::try_get(Entity entity, ComponentId id) const {
    return read(entity, draft().origin_of(id), nullptr);
}

const void* Transaction::get(Entity entity, ComponentId id) const {
    return read(entity, draft().origin_of(id), "get");
}

void* Transaction::try_get_mut(Entity entity, ComponentId id) {
    return write(entity, draft().origin_of(id), nullptr);
}

void* Transaction::get_mut(Entity entity, ComponentId id) {
    return write(entity, draft().origin_of(id), "get");
}

std::size_t Transaction::scan(std::span<const detail::TermSpec> terms, void* callback,
                              Visit visit) const {
    return detail::scan_draft(draft(), terms, callback, visit);
}

TransactionHierarchy Transaction::hierarchy() {
    return TransactionHierarchy(draft());
}

HierarchyView Transaction::hierarchy() const {
    return TransactionHierarchy(draft());
}

Result<void> Transaction::commit() {
    if (is_lent_) {
        detail::fail(Errc::reentered, "cannot commit a transaction inside transact, which has to "
                                      "see a conflict to try again. Return, and it is committed.");
    }
    return detail::commit_draft(draft());
}

void Transaction::rollback() {
    if (active()) {
        draft().check_idle("roll back");
        draft().end();
    }
}

bool Transaction::active() const noexcept {
    return draft_.get() != nullptr && static_cast<const detail::Draft*>(draft_.get())->is_active;
}

} // namespace varve
