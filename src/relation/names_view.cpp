// Reading names, and writing and parsing paths.
#include <algorithm>
#include <charconv>
#include <string>

#include <varve/names.hpp>

#include "relation/link_source.hpp"

namespace varve {
namespace {

using detail::Link;

bool can_escape(char letter) noexcept {
    return letter == '.' || letter == '\\' || letter == '#';
}

// Takes the first segment off the path, with its escapes resolved, and leaves the dot after it.
std::string_view take_segment(std::string_view& path, std::pmr::string& unescaped) {
    std::size_t at = std::min(path.find_first_of(".\\"), path.size());
    std::string_view name = path.substr(0, at);
    if (at != path.size() && path[at] == '\\') {
        unescaped = name;
        for (; at != path.size() && path[at] != '.'; ++at) {
            if (path[at] == '\\' && at + 1 != path.size() && can_escape(path[at + 1])) {
                ++at;
            }
            unescaped += path[at];
        }
        name = unescaped;
    }
    path.remove_prefix(at);
    return name;
}

// The id that "42v3" stands for, or null.
Entity parse_id(std::string_view text) noexcept {
    const char* const end = text.data() + text.size();
    std::uint32_t slot = 0;
    std::uint32_t generation = 0;
    const auto first = std::from_chars(text.data(), text.data() + text.size(), slot);
    if (first.ec != std::errc() || first.ptr == end || *first.ptr != 'v') {
        return {};
    }
    const auto second = std::from_chars(first.ptr + 1, end, generation);
    return second.ec == std::errc() && second.ptr == end
               ? Entity::from_bits(std::uint64_t{generation} << 32U | slot)
               : Entity{};
}

} // namespace

std::string_view NamesView::get(Entity entity) const noexcept {
    return links_->name(links_->link_if_alive(entity));
}

// The text is built backwards, from the entity up.
std::string NamesView::path(Entity entity) const {
    std::string text;
    for (Link at = links_->link_if_alive(entity); at != 0; at = links_->node(at).parent) {
        if (!text.empty()) {
            text += '.';
        }
        const std::string_view name = links_->name(at);
        if (name.empty()) {
            const std::string id = to_string(links_->occupant(at));
            text.append(id.rbegin(), id.rend()) += '#';
        }
        for (std::size_t index = name.size(); index-- != 0;) {
            text += name[index];
            if (can_escape(name[index]) && (name[index] != '#' || index == 0)) {
                text += '\\';
            }
        }
    }
    std::ranges::reverse(text);
    return text;
}

Entity NamesView::find(Entity parent, std::string_view path) const {
    Link at = links_->link_if_alive(parent);
    if (parent && at == 0) {
        return {};
    }
    for (std::pmr::string unescaped(links_->scratch());; path.remove_prefix(1)) {
        const bool may_be_id = path.starts_with('#');
        const std::string_view name = take_segment(path, unescaped);
        const Link by_id = may_be_id ? links_->link_if_alive(parse_id(name.substr(1))) : 0;
        at = by_id != 0 && links_->node(by_id).parent == at ? by_id : links_->find_child(at, name);
        if (at == 0 || path.empty()) {
            return links_->occupant(at);
        }
    }
}

Entity NamesView::find_child(Entity parent, std::string_view name) const noexcept {
    const Link at = links_->link_if_alive(parent);
    return parent && at == 0 ? Entity{} : links_->occupant(links_->find_child(at, name));
}

} // namespace varve
