#pragma once

#include <cstddef>
#include <map>
#include <string_view>

#include "loader.hpp"
#include "json/document.hpp"
#include "json/type_reader.hpp"

namespace varve::detail::io::json {

// A file's entries: those of the section "components", and the program's for other names in use.
class EntryReader {
public:
    EntryReader(Node types, Node components, Loader& loader);

    // Before `bind`. It refuses a name that neither the file nor the program describes.
    void use(std::string_view name, Node user);

    // Gives the loader the entries, by name, so that the order of keys has no effect.
    void bind();

    // After `bind`, for a name that was in use.
    [[nodiscard]] std::size_t position(std::string_view name) const {
        return entries_.at(name).position;
    }

    // After `bind`, the members of an object whose keys were in use, by position.
    [[nodiscard]] std::map<std::size_t, Node> sort(Node section) const;

private:
    struct Listed {
        Entry entry;
        std::size_t position = 0;
    };

    Entry read_entry(Node node);
    Type implied_type(Node node);
    std::optional<Entry> known_entry(std::string_view name, Node user);
    void add(std::string_view name, Entry entry, Node node);
    [[noreturn]] void refuse_unknown(std::string_view name, Node user) const;

    Loader& loader_;
    TypeReader types_;
    Node section_;
    std::map<std::string_view, Listed> entries_;
};

} // namespace varve::detail::io::json
