#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "run/frame.hpp"

namespace varve::detail::script {

// Turns expressions into code. Types are entities that earlier statements may have made, so the
// evaluator asks for an expression's code when it first gets there, and then keeps it.
class Checker {
public:
    // Thrown for a variable whose own value could not be checked ahead.
    struct Postponed : std::exception {};

    Checker(Draft& draft, const Frame& frame) noexcept
        : draft_(draft), tree_(draft.tree), shapes_(draft.library.shapes), frame_(frame) {}

    // With the type that it has of itself.
    const Code& check(const Expr& expr);

    // Converted to the type.
    const Code& check_as(const Expr& expr, const Shape& type) {
        return convert(infer(expr, &type), type);
    }

    // Finds the mistakes in a template's body that no props could avoid, without running it.
    void check_ahead(const Block& block);

    // The type that the entity of this name stands for.
    const Shape& type_named(const Name& name);

private:
    using Op = Code::Op;

    // checker.cpp. A hint, which may be null, gives initializers and constants their type.
    const Code& infer(const Expr& expr, const Shape* hint);
    Code& make(Op op, const Shape& type, const Expr& source);
    const Code& number(Scalar value, const Shape& type, const Expr& source);
    const Code& convert(const Code& code, const Shape& type);
    const Code& check_path(const Expr& expr, std::size_t length, const Shape* hint);
    const Code* check_global(const Expr& expr, std::size_t& length, const Shape* hint);
    const Code& check_member(const Code& whole, const std::string& name, const Expr& expr);
    const Code& check_index(const Expr& expr);
    const Code& check_text(const Expr& expr);
    const Code& check_typed(const Expr& expr);
    [[nodiscard]] const Shape& scalar(TypeKind kind) const noexcept { return shapes_.of(kind); }

    // operators.cpp
    const Code& check_unary(const Expr& expr, const Shape* hint);
    const Code& check_binary(const Expr& expr, const Shape* hint);
    const Code& check_lanes(const Expr& expr, const Code& left, const Code& right);
    const Shape& operand_type(const Expr& expr, Operator op, const Code& left, const Code& right);
    const Shape& common_number(const Code& left, const Code& right);
    const Code& check_match(const Expr& expr, const Shape* hint);
    const Code& check_call(const Expr& expr, const Shape* hint);
    const Code& check_arguments(const Expr& expr, const Definition& function, const Code* receiver,
                                const Shape* hint);

    // initializers.cpp
    const Code& check_initializer(const Expr& expr, const Shape* hint);
    const Code& check_members(const Expr& expr, const Shape& type);
    void add_member(Code& code, Code::Target target, const Code& value);
    const Code& check_list(const Expr& expr, const Shape& type);
    const Code& spread(const Code& swizzle, const Shape& type);

    // ahead.cpp
    void check_statement(const Stmt& statement);
    void check_id(const Id& id);
    NodeId known_node(const Name& name);

    Draft& draft_;
    Tree& tree_;
    Shapes& shapes_;
    const Frame& frame_;
};

[[nodiscard]] inline std::string name_of(const Shape& type) {
    return in_quotes(type.type.name());
}

[[noreturn]] void fail_no_member(Place place, const Shape& type, std::string_view name);

} // namespace varve::detail::script
