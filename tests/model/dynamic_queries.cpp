#include <algorithm>

#include "model/any_query.hpp"

namespace varve::model {
namespace {

class Dynamic final : public AnyQuery {
public:
    Dynamic(Trial& trial, std::vector<Condition> conditions) {
        terms = std::move(conditions);
        std::vector<Term> real;
        for (const Condition& term : terms) {
            real.push_back({trial.id(term.kind), term.use, term.clause});
            if (term.passes()) {
                strides_.push_back(stride_of(term.kind));
            }
        }
        query_ = trial.world.query(real);
        first_ = real.empty() ? ComponentId{} : real.front().component;
    }

    [[nodiscard]] bool offers(Style style) const override { return style <= Style::each_span; }

    void run(Style style, const Window& window, const Visit& visit) override {
        const DynamicQuery query = narrowed(query_, window);
        if (style != Style::each_span) {
            query.each([&](Entity entity, std::span<void* const> values) {
                visit_or_throw(visit, entity, values);
            });
            return;
        }
        std::vector<void*> values(strides_.size());
        query.each_span([&](std::span<const Entity> entities, std::span<void* const> columns) {
            REQUIRE(!entities.empty() && columns.size() == values.size());
            for (std::size_t row = 0; row < entities.size(); ++row) {
                for (std::size_t i = 0; i < values.size(); ++i) {
                    auto* const column = static_cast<std::byte*>(columns[i]);
                    values[i] = column != nullptr ? column + row * strides_[i] : nullptr;
                }
                visit_or_throw(visit, entities[row], values);
            }
        });
    }

    [[nodiscard]] std::size_t count(const Window& window) const override {
        return narrowed(query_, window).count();
    }

    [[nodiscard]] bool contains(Entity entity) const override { return query_.contains(entity); }

    [[nodiscard]] const void* try_get(Entity entity) const override {
        return query_.try_get(entity, first_);
    }

    void sort() override {
        query_.sort_by(first_, [kind = terms.front().kind](const void* left, const void* right) {
            return sort_key(read_number(kind, left)) < sort_key(read_number(kind, right));
        });
    }

    void group() override {
        query_.group_by(first_, [kind = terms.front().kind](const void* value) {
            return group_key(read_number(kind, value));
        });
    }

private:
    DynamicQuery query_;
    ComponentId first_;
    std::vector<std::size_t> strides_;
};

} // namespace

std::vector<Condition> pick_terms(Dice& dice) {
    using enum Use;
    static constexpr std::array leading{read, read, write, write, with, optional_read, without};
    static constexpr std::array uses{read,    write,  optional_read, optional_write, optional_write,
                                     without, with,   without,       any_of,         any_of,
                                     any_of,  any_of, present,       changed,        added};
    std::vector<Condition> terms;
    for (std::size_t left = dice.one_in(20) ? 0 : 1 + dice.below(5); left > 0; --left) {
        const Kind kind = pick_kind(dice);
        const Use use = terms.empty() && !dice.one_in(4) ? dice.among(leading) : dice.among(uses);
        if (std::ranges::count(terms, kind, &Condition::kind) == 0) {
            terms.push_back({kind, use, static_cast<std::uint8_t>(dice.one_in(4) ? 1 : 0)});
        }
    }
    if (!terms.empty() && terms.front().use <= write && dice.one_in(2)) {
        terms.push_back({terms.front().kind, dice.one_in(3) ? added : changed});
    }
    return terms;
}

std::shared_ptr<AnyQuery> make_dynamic_query(Trial& trial, std::vector<Condition> terms) {
    return std::make_shared<Dynamic>(trial, std::move(terms));
}

std::vector<Entity> usual_order(Trial& trial, std::vector<Condition> terms) {
    for (Condition& term : terms) {
        if (term.writes()) {
            term.use = term.use == Use::write ? Use::read : Use::optional_read;
        }
    }
    std::vector<Entity> rows;
    Dynamic(trial, terms).run(Style::each, {}, [&](Entity entity, std::span<void* const>) {
        rows.push_back(entity);
        return true;
    });

    std::vector<Entity> expected;
    for (const auto& [slot, being] : trial.model.beings) {
        if (matches(being, terms, 0)) {
            expected.push_back(being.id);
        }
    }
    std::vector<Entity> by_slot = rows;
    std::ranges::sort(by_slot, {}, &Entity::index);
    REQUIRE(by_slot == expected, "a new query found", rows.size(), "of", expected.size());
    return rows;
}

} // namespace varve::model
