#pragma once

#include <cstdint>
#include <span>

#include <varve/detail/term_list.hpp>
#include <varve/limits.hpp>

#include "relation/links.hpp"

namespace varve::detail {

// A query's own terms, its targets, and the two hidden terms that skip Disabled and Prefab.
inline constexpr std::size_t max_plan_terms = limits::query_terms + limits::query_targets + 2;

struct PlanTerm {
    Component* component = nullptr; // Null while the world does not know the type.
    Use use = Use::read;
    std::uint8_t clause = 0;
    std::uint8_t spec = 0; // Its position among the terms as the user gave them.
    bool filters = false;  // It must be tested row by row, and not just table by table.

    // Links decide it: it is on a relation, an ancestor or a value that may be shared. So it says
    // nothing about which tables match.
    bool linked = false;
    bool targeted = false; // It is on the pair with `target`, and the scanner leaves it alone.
    Entity target{};

    [[nodiscard]] bool is_field() const noexcept { return use <= Use::from_parent; }
    [[nodiscard]] bool is_pair() const noexcept {
        return use == Use::related || use == Use::unrelated;
    }
    [[nodiscard]] bool is_tracked() const noexcept { return use >= Use::changed; }

    [[nodiscard]] bool writes() const noexcept {
        return use == Use::write || use == Use::optional_write;
    }

    [[nodiscard]] bool is_optional() const noexcept {
        return use == Use::optional_read || use == Use::optional_write || use == Use::from_parent;
    }

    [[nodiscard]] bool is_negated() const noexcept {
        return use == Use::without || use == Use::unrelated;
    }

    // Whether every match has it, and whether every match has it as a component of its own.
    [[nodiscard]] bool is_needed() const noexcept {
        return !is_optional() && !is_negated() && use != Use::any_of;
    }

    [[nodiscard]] bool is_required() const noexcept { return is_needed() && !linked; }

    [[nodiscard]] SparseSet* set() const noexcept {
        return component != nullptr && !linked ? component->set : nullptr;
    }

    [[nodiscard]] Event event() const noexcept {
        return use == Use::added ? added_event : changed_event;
    }

    bool operator==(const PlanTerm&) const = default;
};

// A query's terms, resolved against a world as it is now.
struct Plan {
    explicit Plan(Account& account) noexcept : terms(&account) {}

    // Registers nothing. `terms` must have room for two more than there are specs.
    void resolve(const Store& store, std::span<const TermSpec> specs);

    // Whether rows of this archetype table can match.
    [[nodiscard]] VARVE_INLINE bool admits(const Table& table) const noexcept {
        Word mismatch = 0;
        for (std::uint32_t word = 0; word < signature_words; ++word) {
            const Word has = table.signature.words[word];
            mismatch |= (needed.words[word] & ~has) | (refused.words[word] & has);
        }
        return mismatch == 0 && (signatures_decide || admits_by_terms(table));
    }

    // False if it needs a table component that is not among these.
    [[nodiscard]] VARVE_INLINE bool could_match(const Signature& components) const noexcept {
        Word missing = 0;
        for (std::uint32_t word = 0; word < signature_words; ++word) {
            missing |= needed.words[word] & ~components.words[word];
        }
        return missing == 0;
    }

    // Whether a live entity matches, with Changed and Added taken as With.
    [[nodiscard]] bool accepts(const LinkedStore& store, Entity entity, Location home) const;

    [[nodiscard]] bool names(const Component& component) const noexcept;

    // Whether a field may point into this table though no row of it matches.
    [[nodiscard]] bool borrows(const Table& table) const noexcept;

    // The shortest list that has all the admitted tables, in order.
    [[nodiscard]] const Vector<Table*>& candidates(const Store& store) const noexcept;

    // Writes where each active term is in the table, or `Table::no_column`.
    void find_columns(const Table& table, std::uint16_t* columns) const noexcept;

    // Fields come first, in the order they are passed, then the other terms that filter rows.
    Vector<PlanTerm> terms;
    std::uint32_t field_count = 0;
    std::uint32_t active_count = 0;
    Word written_fields = 0;
    // Those that are unboxed in their entity's table, if one word of its signature decides a match.
    Word quick_fields = 0;

    Signature needed;
    Signature refused;
    std::uint32_t signature_words = 0; // Later words of both are zero.
    bool signatures_decide = true;

    bool impossible = false;  // It needs a type that the world does not know.
    bool filtered = false;    // Some term filters rows.
    bool tracked = false;     // Some term is Changed or Added.
    bool linked = false;      // Some term is, and has no target.
    bool targeted = false;    // Some term has a target.
    bool plain = true;        // Each admitted page is one run.
    bool sparse_only = false; // It needs a sparse component and names none in a table.

private:
    [[nodiscard]] bool admits_by_terms(const Table& table) const noexcept;
    void classify_terms() noexcept;
    void summarise(std::size_t spec_count) noexcept;
};

// Folds the outcomes of a plan's terms for up to 64 rows at once.
class Verdict {
public:
    explicit Verdict(Word rows) noexcept : rows_(rows) {}

    [[nodiscard]] Word candidates() const noexcept { return rows_; }

    // `present` has the rows for which the term's component counts as there.
    void add(const PlanTerm& term, Word present) noexcept {
        if (term.use == Use::any_of) {
            close_clause_unless(term.clause);
            clause_rows_ |= present;
        } else if (term.is_negated()) {
            rows_ &= ~present;
        } else if (!term.is_optional()) {
            rows_ &= present;
        }
    }

    [[nodiscard]] Word finish() noexcept {
        close_clause_unless(no_clause);
        return rows_;
    }

private:
    static constexpr std::uint32_t no_clause = 256;

    // A clause's terms are next to each other.
    void close_clause_unless(std::uint32_t clause) noexcept {
        if (clause != clause_) {
            rows_ &= clause_ != no_clause ? clause_rows_ : all_bits;
            clause_ = clause;
            clause_rows_ = 0;
        }
    }

    Word rows_;
    Word clause_rows_ = 0;
    std::uint32_t clause_ = no_clause;
};

} // namespace varve::detail
