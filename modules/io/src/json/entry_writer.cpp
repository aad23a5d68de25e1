#include "json/entry_writer.hpp"

#include <set>
#include <unordered_map>

#include "json/words.hpp"

namespace varve::detail::io::json {
namespace {

template <class Enum, std::size_t Size>
std::string_view word_for(Enum value, const std::array<std::string_view, Size>& words,
                          Enum first = {}) {
    return words[static_cast<std::size_t>(value) - static_cast<std::size_t>(first)];
}

class EntryWriter {
public:
    explicit EntryWriter(Printer& out) : out_(out) {
        for (unsigned kind = 0; kind <= static_cast<unsigned>(TypeKind::entity); ++kind) {
            add_label(Type::scalar(static_cast<TypeKind>(kind)));
        }
    }

    // Its parts must have been written. A container is spelled out wherever it is used instead.
    void write_type(const Type& type) {
        if (type.kind() >= TypeKind::array) {
            return;
        }
        const std::string& label = add_label(type);
        const bool has_members = !type.fields().empty() || !type.constants().empty();
        out_.key(label).open('{', has_members ? Printer::Layout::line_each : one_line);
        out_.key("kind").string(word_for(type.kind(), named_kind_words, TypeKind::enumeration));
        if (label != type.name()) {
            out_.key("name").string(type.name());
        }
        type.kind() == TypeKind::structure ? write_fields(type) : write_constants(type);
        out_.close();
    }

    void write_entry(const Entry& entry) {
        out_.key(entry.name).open('{', one_line);
        const Type& type = entry.type.portable();
        if (type.kind() >= TypeKind::array || labels_.at(type) != entry.name) {
            out_.key("type");
            write_reference(type);
        }
        if (entry.storage != Storage::table) {
            out_.key("storage").string(word_for(entry.storage, storage_words));
        }
        if (entry.on_instantiate != OnInstantiate::copy) {
            out_.key("on_instantiate").string(word_for(entry.on_instantiate, on_instantiate_words));
        }
        if (entry.relation) {
            write_relation(*entry.relation);
        }
        out_.close();
    }

private:
    static constexpr Printer::Layout one_line = Printer::Layout::one_line;

    // The type's name, with "#2" and so on after it if that is taken.
    const std::string& add_label(const Type& type) {
        std::string label = type.name();
        while (!taken_.insert(label).second) {
            label = type.name() + '#' + std::to_string(++namesakes_[type.name()] + 1);
        }
        return labels_[type] = std::move(label);
    }

    void write_fields(const Type& type) {
        if (type.version() != 0) {
            out_.key("version").word(std::to_string(type.version()));
        }
        if (type.fields().empty()) {
            return;
        }
        out_.key("fields").open('[');
        for (const Field& field : type.fields()) {
            out_.item().open('{', one_line);
            out_.key("name").string(field.name);
            out_.key("type");
            write_reference(field.type);
            out_.close();
        }
        out_.close();
    }

    void write_constants(const Type& type) {
        out_.key("number").string(type.element().name());
        if (type.constants().empty()) {
            return;
        }
        out_.key("constants").open('[');
        for (const Constant& constant : type.constants()) {
            out_.item().open('{', one_line);
            out_.key("name").string(constant.name);
            out_.key("value").word(type.element().kind() == TypeKind::u64
                                       ? std::to_string(static_cast<std::uint64_t>(constant.value))
                                       : std::to_string(constant.value));
            out_.close();
        }
        out_.close();
    }

    void write_reference(const Type& type) {
        if (type.kind() < TypeKind::array) {
            out_.string(labels_.at(type));
            return;
        }
        out_.open('{', one_line);
        out_.key("kind").string(word_for(type.kind(), container_words, TypeKind::array));
        if (type.kind() == TypeKind::map) {
            out_.key("key");
            write_reference(type.key());
        }
        out_.key("element");
        write_reference(type.element());
        if (type.kind() == TypeKind::array) {
            out_.key("length").word(std::to_string(type.length()));
        }
        out_.close();
    }

    void write_relation(const RelationOptions& options) {
        out_.key("relation").open('{', one_line);
        for (const auto& [key, is_set] :
             {std::pair{"exclusive", options.exclusive}, std::pair{"symmetric", options.symmetric},
              std::pair{"transitive", options.transitive}}) {
            if (is_set) {
                out_.key(key).word("true");
            }
        }
        if (options.on_target_destroyed != OnTargetDestroyed::remove) {
            out_.key("on_target_destroyed")
                .string(word_for(options.on_target_destroyed, on_target_destroyed_words));
        }
        out_.close();
    }

    Printer& out_;
    std::unordered_map<Type, std::string> labels_;
    std::set<std::string> taken_;
    std::unordered_map<std::string, std::size_t> namesakes_;
};

} // namespace

void write_entries(std::span<const Entry> entries, Printer& out) {
    if (entries.empty()) {
        return;
    }
    std::vector<const Entry*> addresses;
    for (const Entry& entry : entries) {
        addresses.push_back(&entry);
    }
    EntryWriter writer(out);
    out.key("types").open('{');
    for (const Type& type : list_types(addresses)) {
        writer.write_type(type);
    }
    out.close();
    out.key("components").open('{');
    for (const Entry& entry : entries) {
        writer.write_entry(entry);
    }
    out.close();
}

} // namespace varve::detail::io::json
