// Calls of the functions of scripts, of the program and of the library.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "run/evaluator.hpp"
#include "values/random.hpp"

namespace varve::detail::script {
namespace {

double dot_product(const std::vector<double>& left, const std::vector<double>& right) noexcept {
    return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

// One member of the result, from that member of each argument.
double lane_result(Intrinsic intrinsic, double first, double second, double third) noexcept {
    if (intrinsic == Intrinsic::clamp) {
        return std::fmin(std::fmax(first, second), third);
    }
    if (intrinsic == Intrinsic::lerp) {
        return first + (second - first) * third;
    }
    const double part = first == second
                            ? (third < first ? 0 : 1)
                            : std::fmin(std::fmax((third - first) / (second - first), 0), 1);
    return part * part * (3 - 2 * part);
}

} // namespace

void Evaluator::call(const Code& code, void* to) {
    const Definition& function = *code.function;
    budget_.step();
    if (function.math != nullptr) {
        const double first = scalar(*code.parts[0]).real();
        write_as(to,
                 function.math(first, code.parts.size() > 1 ? scalar(*code.parts[1]).real() : 0));
    } else if (function.unit != nullptr) {
        call_script(code, to);
    } else if (function.host) {
        call_host(code, to);
    } else if (function.intrinsic >= Intrinsic::clamp) {
        call_on_lanes(code, to);
    } else if (function.intrinsic >= Intrinsic::random_integer) {
        store(*code.type, to, draw(code));
    } else {
        call_method(code, to);
    }
}

void Evaluator::call_script(const Code& code, void* to) {
    const Definition& function = *code.function;
    Frame frame(*function.program, *function.unit, binding_for(function));
    for (std::size_t at = 0; at != code.parts.size(); ++at) {
        const Shape& type = *code.parts[at]->type;
        frame.binding.types[at] = &type;
        budget_.charge(type.is_small ? 0 : type.size);
        write(*code.parts[at], frame.variables[at].reset(type));
    }
    const Activation active(*this, frame);
    enter(function, frame);
    run_block(frame.unit.body, frame.context);
    const Code& result = code_for(*frame.unit.result, code.type);

    // An initializer would keep what it leaves out of the value that is there.
    Value spare;
    code.type->assign(to, view(result, spare), budget_);
}

void Evaluator::call_host(const Code& code, void* to) {
    std::vector<Value> spares(code.parts.size());
    std::vector<ValueView> arguments;
    arguments.reserve(code.parts.size());
    for (const Code* const part : code.parts) {
        arguments.emplace_back(part->type->type, view(*part, spares[arguments.size()]));
    }
    Value result(*code.type);
    try {
        code.function->host(arguments, {code.type->type, result.data()});
    } catch (const std::exception& error) {
        fail(code.source->place, in_quotes(code.function->path) + " has failed: " + error.what());
    }
    code.type->assign(to, result.data(), budget_);
}

// Those on entities.
void Evaluator::call_method(const Code& code, void* to) {
    const Entity entity = scalar(*code.parts[0]).entity();
    const NodeId node = tree_.node_of(entity);
    const Intrinsic intrinsic = code.function->intrinsic;
    if (intrinsic == Intrinsic::pair) {
        const Entity both[] = {entity, scalar(*code.parts[1]).entity()};
        std::memcpy(to, both, sizeof(both));
    } else if (intrinsic == Intrinsic::parent) {
        write_as(to, tree_.handle(tree_[node].parent));
    } else if (intrinsic == Intrinsic::has) {
        Value spare;
        const auto* const id = static_cast<const Entity*>(view(*code.parts[1], spare));
        const NodeId first = tree_.node_of(id[0]);
        const NodeId second = tree_.node_of(id[1]);
        const bool is_alive = node != root && first != root && (second != root || !id[1]);
        write_as(to, is_alive && (tree_.role(first) == Role::child_of
                                      ? tree_[node].parent == second
                                      : draft_.has(node, {draft_.component_of(first), second})));
    } else {
        const NodeId doc =
            intrinsic == Intrinsic::doc && node != root ? tree_.find(code.function->home) : none;
        const void* const written =
            doc != none ? draft_.read(node, {draft_.component_of(doc)}) : nullptr;
        std::string& text = *static_cast<std::string*>(to);
        text = written != nullptr                      ? *static_cast<const std::string*>(written)
               : intrinsic == Intrinsic::path          ? tree_.path(node)
               : code.function->path.ends_with("name") ? std::string(tree_[node].name())
                                                       : "";
        budget_.charge(text.size());
    }
}

void Evaluator::call_on_lanes(const Code& code, void* to) {
    const Shape& type = *code.parts[0]->type;
    const std::size_t width = std::max<std::size_t>(type.members.size(), 1);
    std::vector<double> arguments[3];
    budget_.step(width);
    for (std::size_t at = 0; at != code.parts.size(); ++at) {
        const Shape& given = *code.parts[at]->type;
        Value spare;
        const auto* const bytes = static_cast<const std::byte*>(view(*code.parts[at], spare));
        for (std::size_t lane = 0; lane != width; ++lane) {
            arguments[at].push_back(
                given.lane != nullptr
                    ? to_real(load(*given.lane, bytes + given.members[lane].offset), *given.lane)
                    : read_as<double>(bytes));
        }
    }
    const auto& [first, second, third] = arguments;
    const Intrinsic intrinsic = code.function->intrinsic;
    const double product = dot_product(first, intrinsic == Intrinsic::dot ? second : first);
    if (intrinsic >= Intrinsic::dot) {
        write_as(to, intrinsic == Intrinsic::length ? std::sqrt(product) : product);
        return;
    }
    const Shape& real = draft_.library.shapes.of(TypeKind::f64);
    const Shape& lane = type.lane != nullptr ? *type.lane : real;
    for (std::size_t at = 0; at != width; ++at) {
        const double result = intrinsic != Intrinsic::normalize
                                  ? lane_result(intrinsic, first[at], second[at], third[at])
                              : product > 0 ? first[at] / std::sqrt(product)
                                            : 0;
        store(lane,
              static_cast<std::byte*>(to) + (type.lane != nullptr ? type.members[at].offset : 0),
              convert_scalar(Scalar::of(result), real, lane, code.source->place));
    }
}

Scalar Evaluator::draw(const Code& code) {
    Value spare;
    const auto rng = read_as<Rng>(view(*code.parts[0], spare));
    const Scalar end = scalar(*code.parts[1]);
    const auto [entry, is_new] = draws_.try_emplace({rng.seed, rng.stream}, 0);
    budget_.charge(is_new ? sizeof(Value) : 0);
    const std::uint64_t bits = random_bits(rng.seed, entry->second++);
    return code.type->is_real() ? Scalar::of(random_fraction(bits) * end.real())
                                : Scalar{end.bits != 0 ? bits % end.bits : 0};
}

} // namespace varve::detail::script
