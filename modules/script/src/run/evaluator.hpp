#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "run/checker.hpp"
#include "run/frame.hpp"

namespace varve::detail::script {

// Runs programs into one draft.
class Evaluator {
public:
    // Gives the program that an include names, or null if it is to be skipped.
    using Includer = std::function<const Program*(const Source& from, const Stmt& include)>;

    Evaluator(Draft& draft, Includer includer)
        : draft_(draft), tree_(draft.tree), budget_(draft.budget), includer_(std::move(includer)) {}

    void run(const Program& program);
    void evaluate(const Program& expression, Value& result);

    // Runs the template of this component for the entity, in place of what it made before.
    void run_template(NodeId instance, ComponentNumber component);

    // For the instances in the world of the templates that this run has defined.
    void refresh_instances();

    // That of the statement that is running.
    Place place;

private:
    // Makes a frame the current one while it lives, and counts it against the limits.
    class Activation {
    public:
        Activation(Evaluator& evaluator, Frame& frame);
        Activation(const Activation&) = delete;
        Activation& operator=(const Activation&) = delete;
        ~Activation();

    private:
        Evaluator& evaluator_;
        Frame* outer_;
    };

    // statements.cpp
    void run_block(const Block& block, Context context);
    void run_statement(const Stmt& statement);
    void run_variable(const Stmt& statement);
    void run_loop(const Stmt& statement);
    bool take_whole_value(const Id& id, Given& given);
    void run_with(const Stmt& statement);
    void run_pair_scope(const Stmt& statement);
    void run_using(const Stmt& statement);
    void run_module(const Stmt& statement);
    void run_include(const Stmt& statement);
    void set_variable(std::uint32_t slot, const Shape& type, const void* value);
    Binding& binding_for(const void* key, const Unit& unit);

    // scenes.cpp
    NodeId run_entity(const Stmt& statement);
    NodeId declare(const Name* name);
    NodeId declare_path(NodeId parent, std::span<const Segment> path);
    NodeId declare_child(NodeId parent, std::string_view name, std::uint32_t hash);
    void adopt(NodeId node);
    void apply_kind(const Stmt& statement, NodeId node, NodeId kind);
    void apply_given(NodeId node);
    void annotate(const Stmt& statement, NodeId node);
    NodeId default_child_of(NodeId kind);
    void run_give(const Stmt& statement);
    void assign(NodeId node, Key key, const Expr& expr);
    void evaluate_for(Key key, const Expr& expr, NodeId node, Value& value);
    void give(NodeId node, Key key, const void* value);
    void inherit(NodeId node, NodeId base);
    Key resolve(const Id& id);
    NodeId resolve(const Name& name);
    NodeId try_resolve(const Name& name);
    NodeId constant_node(NodeId type, std::string_view name);

    // types.cpp
    void define_type(NodeId node);
    Type build_struct(NodeId node, const std::string& path);
    Type build_enum(NodeId node, const std::string& path, Role role);
    Type type_in(NodeId node, Role role, std::string_view field);
    Type array_of(const Type& element, NodeId node, Role role);

    // definitions.cpp
    std::shared_ptr<Definition> begin_definition(const Stmt& statement, NodeId node);
    void enter(const Definition& definition, Frame& frame);
    Binding& binding_for(const Definition& definition);
    void define_function(const Stmt& statement);
    void define_template(const Stmt& statement);
    void collect(const Frame& frame, Stmt::Kind kind, const std::string& path, Value& defaults);
    void load_props(Stmt::Kind kind, NodeId instance, NodeId type);
    void drop_parts(NodeId instance, ComponentNumber tag);

    // values.cpp. `write` needs a value to be there, and `view` may put its result in `spare`.
    const Code& code_for(const Expr& expr, const Shape* type);
    Scalar scalar(const Code& code);
    Scalar scalar_in_memory(const Code& code);
    Scalar binary(const Code& code);
    Scalar convert(const Code& code);
    Scalar parse_scalar(const Code& code);
    void write(const Code& code, void* to);
    const void* view(const Code& code, Value& spare);
    const void* view_element(const Code& code, Value& spare);
    void write_members(const Code& code, std::byte* to);
    void write_collection(const Code& code, void* to);
    void write_lanes(const Code& code, std::byte* to);
    const Code& choose(const Code& match);
    void append(std::string& text, const Code& code);
    void append_padded(std::string& text, const Code& code);

    // calls.cpp
    void call(const Code& code, void* to);
    void call_script(const Code& code, void* to);
    void call_host(const Code& code, void* to);
    void call_method(const Code& code, void* to);
    void call_on_lanes(const Code& code, void* to);
    Scalar draw(const Code& code);

    Draft& draft_;
    Tree& tree_;
    Budget& budget_;
    Includer includer_;
    Frame* frame_ = nullptr;
    std::unordered_map<const void*, Binding> bindings_;
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t> draws_; // By seed and stream.
    std::uint64_t usings_versions_ = 0;
    std::size_t activations_ = 0;
    std::size_t depth_ = 0; // The sum of their units' depths, which bounds the stack.
    std::size_t includes_ = 0;
};

} // namespace varve::detail::script
