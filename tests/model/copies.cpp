#include "model/copies.hpp"

#include <algorithm>
#include <map>

#include "model/links.hpp"

namespace varve::model {
namespace {

class Planner {
public:
    Planner(Model& model, std::size_t count) : model_(model), count_(count) {}

    Copies plan(Entity heir, std::span<const Entity> bases) {
        roles_.push_back({.existing = heir});
        for (const Entity base : bases) {
            check_base(heir, base);
            if (!role_of_.contains(base)) {
                add_base(0, base);
            }
        }
        for (std::size_t role = 0; role < roles_.size(); ++role) {
            add_children(role);
        }
        for (const Role& role : roles_) {
            for (std::size_t copy = 0; copy < count_; ++copy) {
                ids_.push_back(role.existing ? role.existing : model_.issue_next());
            }
        }
        for (std::size_t role = 0; role < roles_.size(); ++role) {
            add_pieces(role);
            for (const Kind relation : all_relations) {
                add_links(role, relation);
            }
        }
        return copies_;
    }

private:
    // What the corresponding entities of all the copies have in common.
    struct Role {
        Entity existing{};
        std::size_t parent = 0;
        std::string name{};
        std::vector<Entity> bases{};
    };

    void check_base(Entity heir, Entity base) const {
        if (!model_.at(base).values[prefab]) {
            throw Refusal{Errc::invalid_link};
        }
        if (std::ranges::count(subtree(model_, base), heir) != 0) {
            throw Refusal{Errc::cycle};
        }
    }

    void add_base(std::size_t role, Entity base) {
        roles_[role].bases.push_back(base);
        role_of_.emplace(base, role);
    }

    void add_children(std::size_t parent) {
        const Role above = roles_[parent];
        std::map<std::string, std::size_t> by_name;
        for (const Entity base : above.bases) {
            for (const Entity child : model_.at(base).children) {
                const std::string& name = model_.at(child).name;
                if (name.empty() || !by_name.contains(name)) {
                    const bool may_exist = above.existing && !name.empty();
                    by_name[name] = roles_.size();
                    roles_.push_back(
                        {may_exist ? find_child(model_, above.existing, name) : Entity{}, parent,
                         name});
                }
                add_base(by_name[name], child);
            }
        }
    }

    [[nodiscard]] Entity id_of(std::size_t role, std::size_t copy) const {
        return ids_[role * count_ + copy];
    }

    [[nodiscard]] Entity counterpart(Entity original, std::size_t copy) const {
        const auto found = role_of_.find(original);
        return found != role_of_.end() ? id_of(found->second, copy) : original;
    }

    [[nodiscard]] int number_in(std::size_t copy, Kind kind, int number) const {
        return kind == pointer ? Pointer::number_for(counterpart(Pointer::id_for(number), copy))
                               : number;
    }

    [[nodiscard]] std::vector<Part> parts_of(const Role& role) const {
        std::vector<Part> parts;
        for (const Kind kind : all_kinds) {
            const auto base = std::ranges::find_if(
                role.bases, [&](Entity one) { return model_.find(one, kind) != nullptr; });
            if (base == role.bases.end() || kind == prefab ||
                (kind == unique && model_.find(role.existing, kind)) ||
                model_.rules.passing(kind) != OnInstantiate::copy) {
                continue;
            }
            if (kind == unique) {
                throw Refusal{Errc::invalid_component};
            }
            const Value& value = *model_.find(*base, kind);
            parts.push_back({kind, value.number, value.enabled});
        }
        return parts;
    }

    void add_pieces(std::size_t index) {
        const Role& role = roles_[index];
        const std::vector<Part> parts = parts_of(role);
        for (std::size_t copy = 0; copy < count_; ++copy) {
            copies_.pieces.push_back({id_of(index, copy), !role.existing,
                                      index != 0 ? id_of(role.parent, copy) : Entity{}, role.name,
                                      role.bases, parts});
            for (Part& part : copies_.pieces.back().parts) {
                part.number = number_in(copy, part.kind, part.number);
            }
        }
    }

    void add_links(std::size_t index, Kind relation) {
        if (relation == is_a || relation == model_.rules.skipped) {
            return;
        }
        const RelationOptions options = model_.rules.options(relation);
        bool taken = false;
        for (const Entity base : roles_[index].bases) {
            for (const Entity target : ends(model_, base, relation, Way::targets)) {
                if (options.exclusive && std::exchange(taken, true)) {
                    return;
                }
                const auto inside = role_of_.find(target);
                const bool made_by_other_end =
                    inside != role_of_.end() && options.symmetric && inside->second < index;
                const bool stays_with_prefab =
                    inside == role_of_.end() &&
                    (relation == has_slot || (options.symmetric && options.exclusive));
                if (made_by_other_end || stays_with_prefab) {
                    continue;
                }
                const int number = find_pair(model_, base, relation, target)->number;
                for (std::size_t copy = 0; copy < count_; ++copy) {
                    copies_.links.push_back(
                        {id_of(index, copy),
                         {relation, counterpart(target, copy), number_in(copy, relation, number)}});
                }
            }
        }
    }

    Model& model_;
    std::size_t count_;
    std::vector<Role> roles_;
    std::map<Entity, std::size_t> role_of_;
    std::vector<Entity> ids_;
    Copies copies_;
};

void give_parts(Model& model, const Copies::Piece& piece) {
    if (piece.is_new) {
        model.spawn(piece.id, {});
    } else if (model.find(piece.id) == nullptr) {
        return;
    }
    for (const Part& part : piece.parts) {
        if (model.find(piece.id, part.kind) == nullptr) {
            model.set(piece.id, part.kind, part.number);
            model.find(piece.id, part.kind)->enabled = part.enabled;
        }
    }
}

// Whether it gives an entity a base that it has already.
bool is_repeated(Model& model, const Copies& copies) {
    return !copies.pieces.empty() && !copies.pieces[0].is_new &&
           model.find(copies.pieces[0].id) != nullptr &&
           find_pair(model, copies.pieces[0].id, is_a, copies.pieces[0].bases[0]) != nullptr;
}

// False if an end is dead.
bool give_pair(Model& model, Entity source, const Pair& pair) {
    if (model.find(source) == nullptr || model.find(pair.other) == nullptr) {
        return false;
    }
    if (pair.relation == is_a && (source == pair.other || leads(model, pair.other, is_a, source))) {
        throw Refusal{Errc::cycle};
    }
    const RelationOptions options = model.rules.options(pair.relation);
    const auto is_taken = [&](Entity end) {
        return options.exclusive && !ends(model, end, pair.relation, Way::targets).empty();
    };
    if (find_pair(model, source, pair.relation, pair.other) == nullptr && !is_taken(source) &&
        !(options.symmetric && is_taken(pair.other))) {
        set_pair(model, source, pair.relation, pair.other, pair.number);
    }
    return true;
}

} // namespace

Copies plan_copies(Model& model, Entity heir, std::span<const Entity> bases, std::size_t count) {
    return Planner(model, count).plan(heir, bases);
}

bool make_copies(Model& model, const Copies& copies) {
    if (is_repeated(model, copies)) {
        for (const Copies::Piece& piece : copies.pieces) {
            if (piece.is_new) {
                model.spawn(piece.id, {});
                model.condemned.insert(piece.id);
            }
        }
        return true;
    }
    bool complete = true;
    for (const Copies::Piece& piece : copies.pieces) {
        give_parts(model, piece);
        if (piece.is_new && piece.parent && model.find(piece.parent) == nullptr) {
            model.condemned.insert(piece.id);
        } else if (piece.is_new && piece.parent) {
            attach(model, piece.id, piece.parent);
            set_name(model, piece.id, piece.name);
        }
        for (const Entity base : piece.bases) {
            complete = give_pair(model, piece.id, {is_a, base}) && complete;
        }
    }
    for (const Copies::Link& link : copies.links) {
        complete = give_pair(model, link.source, link.pair) && complete;
    }
    return complete;
}

} // namespace varve::model
