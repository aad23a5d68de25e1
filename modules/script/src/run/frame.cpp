#include "run/frame.hpp"

namespace varve::detail::script {
namespace {

constexpr std::string_view always_used[] = {"flecs.core", "flecs.meta", "flecs.script.core"};

// The scopes of a search, innermost first.
class Scopes {
public:
    Scopes(const Tree& tree, const Frame& frame) noexcept
        : scope(frame.context.parent),
          tree_(tree),
          instance_(frame.instance),
          home_(frame.binding.home) {}

    [[nodiscard]] bool is_in_instance() const noexcept { return instance_ != none; }

    void advance() noexcept {
        if (scope == instance_ || (scope == root && is_in_instance())) {
            scope = home_;
            instance_ = none;
        } else {
            scope = scope != root ? tree_[scope].parent : none;
        }
    }

    NodeId scope;

private:
    const Tree& tree_;
    NodeId instance_;
    NodeId home_;
};

// `found` has an earlier answer if its node is not `none`, and gets this one.
NodeId search(Tree& tree, const Frame& frame, std::span<const Segment> path,
              Binding::Found& found) {
    for (std::size_t at = 0; at != frame.usings.size() && found.node == none; ++at) {
        tree.budget().step();
        found.node = tree.find(frame.usings[at], path);
        found.scope = none;
    }
    if (found.node != none && found.scope == none) {
        return found.node;
    }
    for (Scopes scopes(tree, frame); scopes.scope != none; scopes.advance()) {
        const Node& scope = tree[scopes.scope];
        if (scopes.scope == found.scope && found.node != none && !scopes.is_in_instance()) {
            return found.node;
        }
        if (scope.state == Node::State::fresh && scope.first_child == none &&
            scope.meaning == none) {
            continue;
        }
        tree.budget().step();
        if (const NodeId node = tree.find(scopes.scope, path); node != none) {
            found.scope = scopes.scope;
            return found.node = node;
        }
    }
    found.scope = root;
    found.node = none;
    for (const std::string_view folder : always_used) {
        const NodeId within = found.node == none ? tree.find(folder) : none;
        found.node = within != none ? tree.find(within, path) : found.node;
    }
    return found.node;
}

std::string joined(std::span<const Segment> path) {
    std::string text;
    for (const Segment& segment : path) {
        text += (&segment != path.data() ? "." : "") + segment.text;
    }
    return text;
}

// The folder of the library that has an item of this name, or nothing.
std::string folder_with(const Item& top, std::string_view name) {
    std::vector<std::pair<const Item*, std::string>> waiting{{&top, ""}};
    for (std::size_t at = 0; at != waiting.size(); ++at) {
        const auto [item, path] = waiting[at];
        if (item->child(name) != nullptr) {
            return path;
        }
        for (const auto& [child_name, child] : item->children) {
            waiting.emplace_back(child.get(), path + (path.empty() ? "" : ".") + child_name);
        }
    }
    return {};
}

} // namespace

NodeId look_up(Tree& tree, const Frame& frame, std::span<const Segment> path) {
    Binding::Found found;
    return search(tree, frame, path, found);
}

NodeId look_up(Tree& tree, const Frame& frame, const Name& name, std::size_t length) {
    const std::span<const Segment> path(name.path.data(), length);
    std::uint64_t version = 0;
    for (const Segment& segment : path) {
        version += tree.version(segment.hash);
    }
    Binding::Found& found = frame.binding.names[name.site];
    if (found.version != version || found.usings != frame.usings_version ||
        found.length != length) {
        found = {version, frame.usings_version, length};
    }
    return search(tree, frame, path, found);
}

void fail_unknown(Tree& tree, const Frame& frame, Place place, std::span<const Segment> path,
                  std::vector<std::string> others) {
    std::size_t known = 0;
    while (known + 1 < path.size() && look_up(tree, frame, path.first(known + 1)) != none) {
        ++known;
    }
    std::vector<NodeId> folders;
    if (known != 0) {
        others.clear();
        folders.push_back(look_up(tree, frame, path.first(known)));
    } else {
        folders = frame.usings;
        for (Scopes scopes(tree, frame); scopes.scope != none; scopes.advance()) {
            folders.push_back(scopes.scope);
        }
        for (const std::string_view folder : always_used) {
            folders.push_back(tree.find(folder));
        }
    }
    std::erase(folders, none);
    for (const NodeId folder : folders) {
        const std::vector<std::string> names = tree.child_names(folder);
        others.insert(others.end(), names.begin(), names.end());
    }

    const std::string& missing = path[known].text;
    const std::string folder = known == 0 ? folder_with(*tree.item(root), missing) : "";
    const std::string advice =
        !folder.empty() ? " It needs 'using " + folder + "'." : suggest(missing, others);
    Fault fault(place,
                in_quotes(joined(path)) + " is not known here." +
                    (advice.empty() ? " A name must be declared before it is used." : advice),
                Errc::invalid_script);
    fault.unknown = missing;
    throw Fault(fault);
}

} // namespace varve::detail::script
