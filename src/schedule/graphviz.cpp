#include <cstdio>

#include "base/fail.hpp"
#include "schedule/order.hpp"

namespace varve::detail {
namespace {

// Graphviz reads escapes and HTML entities even in a quoted label.
std::string quoted(std::string_view text) {
    std::string result = "\"";
    for (const char letter : text) {
        if (letter == '"' || letter == '\\') {
            result += '\\';
        }
        if (letter == '\n') {
            result += "\\n";
        } else if (letter == '&') {
            result += "&amp;";
        } else {
            result += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
        }
    }
    return result += '"';
}

std::string label_of(const SystemData& system) {
    std::string traits;
    const auto note = [&traits](bool holds, std::string_view trait) {
        if (holds) {
            traits.append(traits.empty() ? "\n" : ", ").append(trait);
        }
    };
    char timer[48];
    std::snprintf(timer, sizeof timer, "%s %.4g s", system.fixed ? "fixed" : "every",
                  system.period);
    note(system.parallel, "parallel");
    note(system.exclusive, "exclusive");
    note(system.has_timer(), timer);
    note(system.parts != 1, "staggered");
    note(system.once, "once");
    note(!system.conditions.empty(), "conditional");
    note(system.flushes, "flushes");
    note(!system.enabled, "disabled");
    return system.name + traits;
}

} // namespace

std::string to_graphviz(const Order& order) {
    std::string text = "digraph schedule {\n  compound=true;\n  node [shape=box];\n";
    for (std::size_t index = 0; index < order.phases.size(); ++index) {
        const Order::Phase& phase = order.phases[index];
        text += text_of("  subgraph cluster_", index, " {\n    label=", quoted(phase.name), ";\n");
        for (const SystemData* system : phase.systems) {
            text +=
                text_of("    s", system->position, " [label=", quoted(label_of(*system)), "];\n");
        }
        text += "  }\n";
        if (const std::size_t first = phase.systems.front()->position; first != 0) {
            text += text_of("  s", first - 1, " -> s", first, " [ltail=cluster_", index - 1,
                            ", lhead=cluster_", index,
                            ", minlen=2, style=bold, label=\"the phase ends\"];\n");
        }
    }
    for (const Order::Edge& edge : order.edges) {
        text += text_of("  s", edge.first->position, " -> s", edge.second->position,
                        " [label=", quoted(edge.reason), "];\n");
    }
    return text += "}\n";
}

} // namespace varve::detail
