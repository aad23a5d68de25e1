// Checking a template when it is defined. What depends on the entities that its own body makes, or
// on its instance, is left for when it runs.
#include "run/checker.hpp"

namespace varve::detail::script {

void Checker::check_ahead(const Block& block) {
    for (const Stmt* const statement : block) {
        // It may bring any name into the rest of the block.
        if (statement->kind == Stmt::Kind::use) {
            return;
        }
        try {
            check_statement(*statement);
        } catch (const Postponed&) {
            continue;
        } catch (const Fault& fault) {
            if (fault.unknown.empty() || !(frame_.unit.has_computed_names ||
                                           frame_.unit.entity_names.contains(fault.unknown))) {
                throw;
            }
        }
    }
}

void Checker::check_statement(const Stmt& statement) {
    switch (statement.kind) {
    case Stmt::Kind::constant:
        frame_.binding.types[statement.slot] = check(*statement.value).type;
        return;
    case Stmt::Kind::loop:
        frame_.binding.types[statement.slot] = &scalar(TypeKind::i64);
        check_as(*statement.value, scalar(TypeKind::i64));
        check_as(*statement.end, scalar(TypeKind::i64));
        break;
    case Stmt::Kind::branch:
        // A branch may name what exists only when its condition holds.
        check_as(*statement.branches[0].condition, scalar(TypeKind::boolean));
        return;
    case Stmt::Kind::pair_scope:
        return;
    default:
        break;
    }
    check_id(statement.id);
    for (const Id& id : statement.ids) {
        check_id(id);
    }
    for (const Name* const base : statement.bases) {
        known_node(*base);
    }
    // The scope of an instance has the children of its bases and templates.
    if (statement.kind != Stmt::Kind::entity || statement.bases.empty()) {
        check_ahead(statement.body);
    }
}

void Checker::check_id(const Id& id) {
    if (id.first == nullptr) {
        return;
    }
    const DraftComponent& component = draft_[draft_.component_of(known_node(*id.first))];
    if (id.value != nullptr && component.has_value()) {
        check_as(*id.value, type_named(*id.first));
    }
}

NodeId Checker::known_node(const Name& name) {
    if (name.computed != nullptr || frame_.unit.entity_names.contains(name.path[0].text)) {
        throw Postponed();
    }
    const NodeId node = look_up(tree_, frame_, name.path);
    if (node == none) {
        fail_unknown(tree_, frame_, name.place, name.path);
    }
    return node;
}

} // namespace varve::detail::script
