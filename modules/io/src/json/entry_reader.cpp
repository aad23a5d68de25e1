#include "json/entry_reader.hpp"

#include <utility>
#include <vector>

#include "json/expect.hpp"
#include "json/message.hpp"
#include "json/words.hpp"

namespace varve::detail::io::json {
namespace {

constexpr std::uint64_t entry_bytes = 256;

RelationOptions read_relation_options(Node node) {
    const auto [exclusive, symmetric, transitive, on_destroyed] =
        expect_keys(node, {"exclusive", "symmetric", "transitive", "on_target_destroyed"});
    RelationOptions options{.exclusive = exclusive && expect_bool(exclusive),
                            .symmetric = symmetric && expect_bool(symmetric),
                            .transitive = transitive && expect_bool(transitive)};
    if (on_destroyed) {
        options.on_target_destroyed =
            static_cast<OnTargetDestroyed>(expect_word(on_destroyed, on_target_destroyed_words));
    }
    return options;
}

[[noreturn]] void refuse_entry_count(Node node) {
    refuse_at(node, "a file has at most " + std::to_string(limits::file_types) + " components.",
              Errc::limit_reached);
}

} // namespace

EntryReader::EntryReader(Node types, Node components, Loader& loader)
    : loader_(loader), types_(types, loader.budget), section_(expect_object(components)) {
    if (section_.size() > limits::file_types) {
        refuse_entry_count(section_);
    }
    for (const Node member : section_) {
        if (entries_.contains(member.key())) {
            refuse_repeated_key(member);
        }
        add(member.key(), read_entry(member), member);
    }
}

void EntryReader::use(std::string_view name, Node user) {
    if (entries_.contains(name)) {
        return;
    }
    std::optional<Entry> known = known_entry(name, user);
    if (!known) {
        refuse_unknown(name, user);
    }
    add(name, std::move(*known), user);
}

void EntryReader::bind() {
    std::vector<Entry> sorted;
    for (auto& [name, listed] : entries_) {
        listed.position = sorted.size();
        sorted.push_back(listed.entry);
    }
    const auto give = [&] { loader_.bind(std::move(sorted)); };
    section_ ? blame(section_, give) : give();
}

std::map<std::size_t, Node> EntryReader::sort(Node section) const {
    std::map<std::size_t, Node> members;
    for (const Node member : section) {
        if (!members.emplace(position(member.key()), member).second) {
            refuse_repeated_key(member);
        }
    }
    return members;
}

Entry EntryReader::read_entry(Node node) {
    const auto [type, storage, on_instantiate, relation] =
        expect_keys(node, {"type", "storage", "on_instantiate", "relation"});
    Entry entry{std::string(node.key()), type ? types_.read(type) : implied_type(node)};
    if (storage) {
        entry.storage = static_cast<Storage>(expect_word(storage, storage_words));
    }
    if (on_instantiate) {
        entry.on_instantiate =
            static_cast<OnInstantiate>(expect_word(on_instantiate, on_instantiate_words));
    }
    if (relation) {
        entry.relation = read_relation_options(relation);
    }
    return entry;
}

Type EntryReader::implied_type(Node node) {
    if (const std::optional<Type> type = types_.find(node.key())) {
        return *type;
    }
    if (const std::optional<Entry> known = known_entry(node.key(), node)) {
        return known->type;
    }
    refuse_at(node,
              quote(node.key()) +
                  R"( has no "type", and neither "types" nor the program has one of its name.)");
}

// If the file describes the type, its values are in that form and not in the program's.
std::optional<Entry> EntryReader::known_entry(std::string_view name, Node user) {
    std::optional<Entry> entry = blame(user, [&] { return loader_.known_entry(name); });
    if (entry) {
        entry->name = name;
        entry->type = types_.find(entry->type.name()).value_or(entry->type.portable());
    }
    return entry;
}

void EntryReader::add(std::string_view name, Entry entry, Node node) {
    if (entries_.size() == limits::file_types) {
        refuse_entry_count(node);
    }
    loader_.budget.charge(1, entry_bytes + 2 * name.size());
    entries_.emplace(name, Listed{std::move(entry)});
}

void EntryReader::refuse_unknown(std::string_view name, Node user) const {
    const std::vector<std::string> known = loader_.known_names();
    std::vector<std::string_view> names(known.begin(), known.end());
    for (const auto& listed : entries_) {
        names.push_back(listed.first);
    }
    refuse_at(user, "the component " + quote(name) +
                        R"( is not in "components", and is not one that the program knows.)" +
                        suggest(name, names));
}

} // namespace varve::detail::io::json
