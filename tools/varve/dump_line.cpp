#include "dump_line.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <iterator>

#include "catalogue.hpp"
#include "paths.hpp"

namespace varve::command {
namespace {

// Unless this is the first element of the list or the object.
void separate(std::string& text) {
    if (text.back() != '[' && text.back() != '{') {
        text += ',';
    }
}

// Not as in a save, whose JSON has ids for entities and is exact at the cost of being plain.
class DumpValue {
public:
    DumpValue(std::string& text, const StateReader& state) noexcept : text_(text), state_(state) {}

    void add(ValueView value) {
        switch (value.type().kind()) {
        case TypeKind::f32:
            add_real<float>(value);
            break;
        case TypeKind::f64:
            add_real<double>(value);
            break;
        case TypeKind::string:
            append_json(text_, string_in(value));
            break;
        case TypeKind::entity:
            append_json(text_, path_of(state_, read<Entity>(value)));
            break;
        case TypeKind::structure:
            add_fields(value);
            break;
        case TypeKind::array:
        case TypeKind::vector:
            add_elements(value);
            break;
        case TypeKind::optional:
            add_optional(value);
            break;
        case TypeKind::map:
            add_entries(value);
            break;
        default:
            append_json(text_, value);
        }
    }

private:
    template <class T>
    static T read(ValueView value) noexcept {
        T copy;
        std::memcpy(&copy, value.data(), sizeof(T));
        return copy;
    }

    static const std::string& string_in(ValueView value) noexcept {
        return *static_cast<const std::string*>(value.data());
    }

    template <class Real>
    void add_real(ValueView value) {
        if (const Real number = read<Real>(value); std::isfinite(number)) {
            char digits[32];
            text_.append(digits, std::to_chars(digits, std::end(digits), number).ptr);
        } else {
            append_json(text_, value);
        }
    }

    void add_fields(ValueView value) {
        text_ += '{';
        for (const Field& field : value.type().fields()) {
            separate(text_);
            append_json(text_, field.name);
            text_ += ':';
            add(value[field]);
        }
        text_ += '}';
    }

    void add_elements(ValueView list) {
        text_ += '[';
        for (std::size_t at = 0, size = list.size(); at != size; ++at) {
            separate(text_);
            add(list.at(at));
        }
        text_ += ']';
    }

    void add_optional(ValueView value) {
        if (value.size() == 0) {
            text_ += "null";
        } else if (value.type().element().kind() == TypeKind::optional) {
            add_elements(value);
        } else {
            add(value.at(0));
        }
    }

    void add_entries(ValueView map) {
        const bool is_object = map.type().key().kind() == TypeKind::string;
        text_ += is_object ? '{' : '[';
        map.each_entry([&](ValueView key, ValueView value) {
            separate(text_);
            text_ += is_object ? "" : "[";
            add(key);
            text_ += is_object ? ':' : ',';
            add(value);
            text_ += is_object ? "" : "]";
        });
        text_ += is_object ? '}' : ']';
    }

    std::string& text_;
    const StateReader& state_;
};

} // namespace

void DumpLine::add(std::string_view name, ValueView value) {
    if (is_tag(value.type())) {
        tags_.push_back(name);
    } else {
        values_.emplace_back(name, value);
    }
}

void DumpLine::add_pair(std::string_view relation, Entity target, ValueView value) {
    if (is_tag(value.type())) {
        add_pair(relation, target);
    } else {
        values_.emplace_back('(' + std::string(relation) + ',' + path_of(state_, target) + ')',
                             value);
    }
}

void DumpLine::add_pair(std::string_view relation, Entity target) {
    pairs_.emplace_back(relation, path_of(state_, target));
}

std::string DumpLine::take(std::string_view path) {
    if (std::exchange(is_definition_, false) && tags_.empty() && pairs_.empty() &&
        values_.empty()) {
        is_prefab_ = false;
        return {};
    }
    std::ranges::sort(tags_);
    std::ranges::sort(pairs_);
    std::ranges::sort(values_, {}, &std::pair<std::string, ValueView>::first);

    std::string text = R"({"path":)";
    append_json(text, path);
    text += is_prefab_ ? R"(,"prefab":true,"tags":[)" : R"(,"tags":[)";
    for (const std::string_view tag : tags_) {
        separate(text);
        append_json(text, tag);
    }
    text += R"(],"pairs":[)";
    for (const auto& [relation, target] : pairs_) {
        separate(text);
        text += '[';
        append_json(text, relation);
        text += ',';
        append_json(text, target);
        text += ']';
    }
    text += R"(],"components":{)";
    for (const auto& [name, value] : values_) {
        separate(text);
        append_json(text, name);
        text += ':';
        DumpValue(text, state_).add(value);
    }
    text += "}}";

    is_prefab_ = false;
    tags_.clear();
    pairs_.clear();
    values_.clear();
    return text;
}

} // namespace varve::command
