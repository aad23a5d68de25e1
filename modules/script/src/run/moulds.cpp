// The short way for an entity statement that runs many times, and whose body only lists components.
// Its first run takes the long way, which resolves the names and reports whatever is wrong.
#include <algorithm>

#include "run/evaluator.hpp"

namespace varve::detail::script {
namespace {

bool only_lists_components(const Stmt& statement) {
    const auto is_component = [](const Stmt* line) {
        return line->kind == Stmt::Kind::give && line->id.second == nullptr &&
               !line->id.first->path.empty();
    };
    return statement.id.first == nullptr && statement.bases.empty() &&
           statement.annotations.empty() && statement.value == nullptr &&
           statement.body.size() <= Mould::most_parts &&
           std::ranges::all_of(statement.body, is_component);
}

// The recursion is bounded by the limit on nesting.
bool makes_entities(const Code* code) {
    return code != nullptr &&
           (code->op == Code::Op::create || std::ranges::any_of(code->parts, makes_entities));
}

bool has_no_consequences(const DraftComponent& component) noexcept {
    return component.role == Role::ordinary && component.runs == nullptr && !component.implies;
}

} // namespace

// False if the statement has to go the long way.
bool Evaluator::fill_mould(const Stmt& statement, Mould& mould) {
    for (const Stmt* const line : statement.body) {
        const Name& name = *line->id.first;
        const NodeId type = look_up(tree_, *frame_, name, name.path.size());
        if (type == none || tree_[type].meaning == none || tree_.meaning(type).component == none ||
            std::ranges::count(mould.parts, type, &Mould::Part::type) != 0) {
            return false;
        }
        Mould::Part part{line, type, tree_.meaning(type).component};
        const DraftComponent& component = draft_[part.component];
        part.shape = component.has_value() ? component.shape : nullptr;
        if (line->id.value != nullptr) {
            part.code = frame_->binding.code[line->id.value->site];
            if (part.code == nullptr || part.code->type != part.shape ||
                makes_entities(part.code)) {
                return false;
            }
        }
        if (!component.is_used ||
            (part.shape != nullptr && (!part.shape->is_small || part.shape->is_opaque))) {
            return false;
        }
        mould.has_entities =
            mould.has_entities || (part.shape != nullptr && part.shape->has_entities);
        mould.parts.push_back(part);
    }
    return true;
}

// A name may have come to mean another type, and a type may have gained a trait.
bool Evaluator::still_fits(const Mould& mould) {
    return std::ranges::all_of(mould.parts, [this](const Mould::Part& part) {
        const Name& name = *part.line->id.first;
        return look_up(tree_, *frame_, name, name.path.size()) == part.type &&
               has_no_consequences(draft_[part.component]);
    });
}

Mould* Evaluator::mould_for(const Stmt& statement) {
    if (loops_ == 0 || !frame_->given.empty() || frame_->context.default_type != none) {
        return nullptr;
    }
    Mould& mould = frame_->binding.moulds[&statement];
    if (mould.state == Mould::State::unseen) {
        budget_.charge(sizeof(Mould));
        mould.state = only_lists_components(statement) ? Mould::State::seen : Mould::State::unfit;
        return nullptr;
    }
    if (mould.state == Mould::State::seen) {
        mould.state = fill_mould(statement, mould) ? Mould::State::ready : Mould::State::unfit;
    }
    return mould.state == Mould::State::ready ? &mould : nullptr;
}

void Evaluator::write_part(const Mould::Part& part, void* to) {
    part.shape->construct(to);
    if (part.code != nullptr) {
        place = part.line->place;
        write(*part.code, to);
    }
}

void Evaluator::cast_row(Mould& mould) {
    if (mould.crowd == nullptr) {
        std::vector<Crowd::Column> columns;
        columns.reserve(mould.parts.size());
        for (const Mould::Part& part : mould.parts) {
            columns.push_back({part.component, part.shape != nullptr ? part.shape->size : 0});
        }
        mould.crowd = &draft_.crowds.emplace_back(std::move(columns));
    }
    tree_.count_entity();
    budget_.charge(mould.crowd->growth());
    const std::size_t row = mould.crowd->add();
    for (std::size_t column = 0; column != mould.parts.size(); ++column) {
        if (mould.parts[column].shape != nullptr) {
            write_part(mould.parts[column], mould.crowd->cell(column, row));
        }
    }
}

void Evaluator::cast_node(const Mould& mould, NodeId node) {
    for (const Mould::Part& part : mould.parts) {
        void* const value = part.shape != nullptr ? draft_.allocate(*part.shape) : nullptr;
        if (value != nullptr) {
            write_part(part, value);
        }
        draft_.append(node, {part.component}).value = value;
    }
}

void Evaluator::run_entity_statement(const Stmt& statement) {
    Mould* const mould = mould_for(statement);
    if (mould == nullptr) {
        run_entity(statement);
        return;
    }
    budget_.step(mould->parts.size());
    if (statement.name == nullptr && frame_->context.parent == root && !mould->has_entities &&
        still_fits(*mould)) {
        cast_row(*mould);
        return;
    }
    const NodeId first_new = tree_.size();
    const NodeId node = declare_subject(statement);
    const Node& made = tree_[node];
    const bool is_blank = node >= first_new && made.state == Node::State::fresh &&
                          made.parent == frame_->context.parent && made.meaning == none &&
                          made.first_child == none && !made.is_needed;
    if (is_blank && still_fits(*mould)) {
        cast_node(*mould, node);
    } else {
        run_body(statement, node, none);
    }
}

} // namespace varve::detail::script
