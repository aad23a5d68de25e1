#include "binary/descriptions.hpp"

#include <unordered_map>

namespace varve::detail::io {
namespace {

// A scalar's number is its kind. The listed types follow, after room for more scalars.
constexpr std::size_t first_listed_type = 32;

// About what a description takes in memory, beside its names.
constexpr std::size_t bytes_per_type = 1024;
constexpr std::size_t bytes_per_member = 512;

class TypeWriter {
public:
    TypeWriter(FrameWriter& out, const std::vector<Type>& types) : out_(out) {
        out_.put_number(types.size());
        for (const Type& type : types) {
            describe(type);
            numbers_.emplace(type, first_listed_type + numbers_.size());
        }
    }

    void refer_to(const Type& type) {
        out_.put_number(type.kind() <= TypeKind::entity ? static_cast<std::size_t>(type.kind())
                                                        : numbers_.at(type));
    }

private:
    void describe(const Type& type) {
        const TypeKind kind = type.kind();
        out_.put_byte(static_cast<unsigned>(kind));
        if (kind < TypeKind::array) {
            out_.put_text(type.name());
        }
        if (kind == TypeKind::map) {
            refer_to(type.key());
        }
        if (kind == TypeKind::structure) {
            out_.put_number(type.version());
        } else {
            refer_to(type.element());
        }
        if (kind <= TypeKind::array) {
            out_.put_number(type.length() + type.fields().size() + type.constants().size());
        }
        for (const Field& field : type.fields()) {
            out_.put_text(field.name);
            refer_to(field.type);
        }
        for (const Constant& constant : type.constants()) {
            out_.put_text(constant.name);
            out_.put_number(static_cast<std::uint64_t>(constant.value));
        }
    }

    FrameWriter& out_;
    std::unordered_map<Type, std::size_t> numbers_;
};

class TypeReader {
public:
    TypeReader(FrameReader& in, Budget& budget) : in_(in), budget_(budget) {
        const std::size_t count = in_.take_number(limits::file_types, "the number of types");
        while (types_.size() != count) {
            types_.push_back(checked([this] { return description(); }));
            budget_.charge(1, bytes_per_type + types_.back().name().size());
        }
    }

    Type reference() {
        const std::size_t number =
            in_.take_number(first_listed_type + types_.size() - 1, "a type's number");
        return number >= first_listed_type
                   ? types_[number - first_listed_type]
                   : checked([number] { return Type::scalar(static_cast<TypeKind>(number)); });
    }

    std::string name() {
        in_.release();
        const std::string_view text = in_.take_name();
        budget_.charge(1, bytes_per_member + 4 * text.size());
        return std::string(text);
    }

private:
    Type description() {
        const auto kind = static_cast<TypeKind>(in_.take_byte());
        switch (kind) {
        case TypeKind::enumeration:
        case TypeKind::bitmask:
            return enumeration(kind);
        case TypeKind::structure:
            return structure();
        case TypeKind::vector:
            return Type::vector(reference());
        case TypeKind::optional:
            return Type::optional(reference());
        case TypeKind::array: {
            const Type element = reference();
            return Type::array(element,
                               in_.take_number(limits::component_size, "an array's length"));
        }
        case TypeKind::map: {
            const Type key = reference();
            return Type::map(key, reference());
        }
        default:
            refuse_corrupt("it has a type of an unknown kind");
        }
    }

    Type enumeration(TypeKind kind) {
        const std::string own = name();
        const TypeKind number = reference().kind();
        std::vector<Constant> constants;
        for (std::size_t left = member_count(); left != 0; --left) {
            constants.push_back({name(), static_cast<std::int64_t>(in_.take_number())});
        }
        return kind == TypeKind::bitmask ? Type::bitmask(own, std::move(constants), number)
                                         : Type::enumeration(own, std::move(constants), number);
    }

    Type structure() {
        const std::string own = name();
        const auto version = static_cast<std::uint32_t>(in_.take_number(UINT32_MAX, "a version"));
        std::vector<Field> fields;
        for (std::size_t left = member_count(); left != 0; --left) {
            fields.push_back({name(), reference()});
        }
        return Type::structure(own, std::move(fields), {.version = version});
    }

    std::size_t member_count() {
        return in_.take_number(limits::type_members, "the number of a type's members");
    }

    FrameReader& in_;
    Budget& budget_;
    std::vector<Type> types_;
};

unsigned flags_of(const RelationOptions& options) noexcept {
    return is_relation_flag | (options.exclusive ? exclusive_flag : 0) |
           (options.symmetric ? symmetric_flag : 0) | (options.transitive ? transitive_flag : 0) |
           static_cast<unsigned>(options.on_target_destroyed) << on_target_destroyed_shift;
}

template <class Enum>
Enum take_option(FrameReader& in, Enum last) {
    return static_cast<Enum>(in.take_number(static_cast<unsigned>(last), "an option"));
}

} // namespace

void write_entries(FrameWriter& out, std::span<const Entry* const> entries) {
    const std::vector<Type> listed = list_types(entries);
    if (listed.size() > limits::file_types) {
        refuse(Errc::limit_reached,
               "a file holds up to " + std::to_string(limits::file_types) + " types.");
    }
    TypeWriter types(out, listed);
    out.put_number(entries.size());
    for (const Entry* entry : entries) {
        out.put_text(entry->name != entry->type.name() ? std::string_view(entry->name) : "");
        types.refer_to(entry->type.portable());
        out.put_number(static_cast<unsigned>(entry->storage));
        out.put_number(static_cast<unsigned>(entry->on_instantiate));
        out.put_number(entry->relation ? flags_of(*entry->relation) : 0);
    }
}

std::vector<Entry> read_entries(FrameReader& in, Budget& budget) {
    TypeReader types(in, budget);
    std::vector<Entry> entries;
    for (std::size_t left = in.take_number(limits::file_types, "the number of components");
         left != 0; --left) {
        Entry& entry = entries.emplace_back(Entry{types.name(), types.reference(),
                                                  take_option(in, Storage::stable),
                                                  take_option(in, OnInstantiate::skip)});
        if (entry.name.empty()) {
            budget.charge(entry.type.name().size(), 4);
            entry.name = entry.type.name();
        }
        const std::size_t flags =
            in.take_number(flags_of({true, true, true, OnTargetDestroyed::refuse}), "an option");
        if ((flags & is_relation_flag) != 0) {
            entry.relation = {(flags & exclusive_flag) != 0, (flags & symmetric_flag) != 0,
                              (flags & transitive_flag) != 0,
                              static_cast<OnTargetDestroyed>(flags >> on_target_destroyed_shift)};
        }
    }
    return entries;
}

} // namespace varve::detail::io
