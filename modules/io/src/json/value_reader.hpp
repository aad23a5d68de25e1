#pragma once

#include <cstdint>

#include <varve/reflect.hpp>

#include "json/document.hpp"

namespace varve::detail::io::json {

// Reads what `append_json` writes. Its recursion is bounded by `limits::type_depth`.
class ValueReader {
public:
    explicit ValueReader(Budget& budget) noexcept : budget_(budget) {}

    // Call it before making arrays of so many bytes in all. They are dropped before the next ones
    // are made, so only the most is charged.
    void make_room(std::uint64_t bytes);

    void read(Node node, ValueRef value);

    // An array of the one value.
    ValueArray read_one(Node node, const Type& type);

private:
    void read_fields(Node node, ValueRef value);
    void read_elements(Node node, ValueRef value);
    void read_optional(Node node, ValueRef value);
    void read_map(Node node, ValueRef map);

    Budget& budget_;
    std::uint64_t room_ = 0;
};

} // namespace varve::detail::io::json
