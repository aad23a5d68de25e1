#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string_view>
#include <unordered_set>

#include <varve/reflect.hpp>

#include "json/document.hpp"

namespace varve::detail::io::json {

// The section "types", and what refers to it. All the types that it gives are portable ones.
class TypeReader {
public:
    // It checks every description, used or not.
    TypeReader(Node section, Budget& budget);

    // For a label or a container.
    Type read(Node reference);

    // The scalar, or the section's type, with this label.
    std::optional<Type> find(std::string_view label);

private:
    struct Description {
        Node node;
        std::optional<Type> type{};
        bool is_begun = false;
    };

    Type read_label(Node label);
    Type read_container(Node node);
    Type read_struct(Node node);
    Type read_enum(Node node, TypeKind kind);
    Type count(Node node, const Type& type);

    Budget& budget_;
    std::map<std::string_view, Description> described_;
    std::unordered_set<Type> made_;
    std::size_t depth_ = 0;
};

} // namespace varve::detail::io::json
