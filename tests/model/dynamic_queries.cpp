#include <algorithm>

#include "model/any_query.hpp"
#include "model/links.hpp"
#include "model/matching.hpp"

namespace varve::model {
namespace {

class Dynamic final : public AnyQuery {
public:
    Dynamic(Trial& trial, std::vector<Condition> conditions) {
        terms = std::move(conditions);
        const std::vector<Term> real = real_terms(trial, terms);
        for (const Condition& term : terms) {
            if (term.passes()) {
                strides_.push_back(stride_of(term.kind));
            }
        }
        query_ = trial.world.query(real);
        first_ = real.empty() ? ComponentId{} : real.front().component;
    }

    [[nodiscard]] bool offers(Style style) const override { return style <= Style::each_span; }

    void run(Style style, const Window& window, const Visit& visit) override {
        const DynamicQuery query = within(window);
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
        return within(window).count();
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

    void put_parents_first() override { query_.parents_first(); }

private:
    [[nodiscard]] DynamicQuery within(const Window& window) const {
        return narrowed(window.related ? query_.related_to(window.relation, window.related->target)
                                       : query_,
                        window);
    }

    DynamicQuery query_;
    ComponentId first_;
    std::vector<std::size_t> strides_;
};

Condition pick_link_term(Trial& trial, Dice& dice) {
    static constexpr std::array inherited{plain, plain, text, aligned, raw};
    if (dice.one_in(2)) {
        return {dice.among(inherited), Use::from_parent};
    }
    Condition term{dice.one_in(6) ? is_a : pick_relation(dice)};
    term.use = dice.one_in(3) ? Use::unrelated : Use::related;
    term.target = dice.one_in(3) ? trial.pick_linked(dice) : Entity{};
    return term;
}

// One target puts the rows in the order of its sources.
void check_order_of_sources(const Model& model, std::span<const Condition> terms,
                            const std::vector<Entity>& rows) {
    const auto term = std::ranges::find_if(
        terms, [](const Condition& one) { return one.use == Use::related && one.target; });
    if (term != terms.end()) {
        std::vector<Entity> sources = led_to(model, term->target, term->kind, Way::sources);
        std::erase_if(sources, [&](Entity source) { return !matches(model, source, terms); });
        REQUIRE(rows == sources, term->kind, term->target);
    }
}

} // namespace

std::vector<Condition> pick_terms(Trial& trial, Dice& dice) {
    using enum Use;
    static constexpr std::array leading{read, read, write, write, with, optional_read, without};
    static constexpr std::array uses{read,    write,  optional_read, optional_write, optional_write,
                                     without, with,   without,       any_of,         any_of,
                                     any_of,  any_of, present,       changed,        added};
    std::vector<Condition> terms;
    for (std::size_t left = dice.one_in(20) ? 0 : 1 + dice.below(5); left > 0; --left) {
        const Kind kind = trial.pick_kind_or_shared(dice);
        const Use use = terms.empty() && !dice.one_in(4) ? dice.among(leading) : dice.among(uses);
        if (std::ranges::count(terms, kind, &Condition::kind) == 0) {
            terms.push_back({kind, use, static_cast<std::uint8_t>(dice.one_in(4) ? 1 : 0)});
        }
    }
    if (!terms.empty() && terms.front().use <= write && dice.one_in(2)) {
        terms.push_back({terms.front().kind, dice.one_in(3) ? added : changed});
    }
    while (trial.setup.linked && dice.one_in(2)) {
        const Condition term = pick_link_term(trial, dice);
        const auto clashes = [&](const Condition& other) {
            return other.kind == term.kind && other.use == term.use;
        };
        if (std::ranges::none_of(terms, clashes)) {
            // Few entities have links, so other terms would often leave none of them.
            terms.resize(dice.one_in(2) ? terms.size() : std::min<std::size_t>(terms.size(), 1));
            terms.push_back(term);
        }
    }
    return terms;
}

std::string describe(std::span<const Condition> terms) {
    static constexpr std::array uses{
        "read",   "write",   "optional_read", "optional_write", "from_parent", "with", "without",
        "any_of", "present", "related",       "unrelated",      "changed",     "added"};
    std::string description;
    for (const Condition& term : terms) {
        description += words(uses[static_cast<std::size_t>(term.use)], term.kind);
        description += term.target ? words(term.target) : "";
    }
    return description;
}

std::vector<Term> real_terms(Trial& trial, std::span<const Condition> terms) {
    std::vector<Term> real;
    for (const Condition& term : terms) {
        real.push_back({trial.id(term.kind), term.use, term.clause, term.target});
    }
    return real;
}

std::shared_ptr<AnyQuery> make_dynamic_query(Trial& trial, std::vector<Condition> terms) {
    return std::make_shared<Dynamic>(trial, std::move(terms));
}

std::vector<Entity> usual_order(Trial& trial, std::vector<Condition> terms) {
    for (Condition& term : terms) {
        if (term.use == Use::write) {
            // A first run finds every value added, but unlike a read it passes over shared ones.
            term.use = term.kind == trial.model.rules.shared ? Use::added : Use::read;
        } else if (term.use == Use::optional_write) {
            term.use = Use::optional_read;
        }
    }
    std::vector<Entity> rows;
    Dynamic(trial, terms).run(Style::each, {}, [&](Entity entity, std::span<void* const>) {
        rows.push_back(entity);
        return true;
    });

    std::vector<Entity> expected;
    for (const auto& [slot, being] : trial.model.beings) {
        if (matches(trial.model, being, terms)) {
            expected.push_back(being.id);
        }
    }
    std::vector<Entity> by_slot = rows;
    std::ranges::sort(by_slot, {}, &Entity::index);
    REQUIRE(by_slot == expected, "a new query found", rows.size(), "of", expected.size());
    check_order_of_sources(trial.model, terms, rows);
    return rows;
}

} // namespace varve::model
