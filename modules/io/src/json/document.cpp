// simdjson's own tree would round numbers, and cannot tell where a value was. So this one is built
// from its On-Demand parser.
#include "json/document.hpp"

#include <algorithm>
#include <new>

#include <simdjson.h>

#include <varve/io.hpp>

#include "json/decimal.hpp"
#include "json/encoding.hpp"
#include "json/message.hpp"
#include "json/syntax.hpp"

namespace varve::detail::io::json {
namespace {

namespace ondemand = simdjson::ondemand;

// The parser's index and strings, and the document's copies of those with escapes.
constexpr std::uint64_t parser_bytes_per_byte = 7;

void check_text_size(std::size_t size) {
    if (size > limits::json_size) {
        refuse(Errc::limit_reached, "it is larger than the " + std::to_string(limits::json_size) +
                                        " bytes that JSON may have. Use the binary format.");
    }
}

// The parser checks only what is visited, so this visits everything. Each function gives false for
// a fault.
class TreeBuilder {
public:
    explicit TreeBuilder(Document& document) noexcept : document_(document) {}

    bool build(std::size_t size) {
        ondemand::parser parser;
        ondemand::document root;
        const simdjson::error_code error =
            parser.iterate(document_.text.data(), size, document_.text.size()).get(root);
        if (error == simdjson::MEMALLOC) {
            throw std::bad_alloc();
        }
        ondemand::object object;
        return error == simdjson::SUCCESS && root.get_object().get(object) == simdjson::SUCCESS &&
               add_object(object, document_.text.data() + document_.text.find('{'), 1) &&
               root.current_location().error() == simdjson::OUT_OF_BOUNDS;
    }

private:
    std::size_t add_token(Kind kind, const char* start, std::size_t size = 0) {
        document_.tokens.push_back(
            {.offset = static_cast<std::uint32_t>(start - document_.text.data()),
             .size = static_cast<std::uint32_t>(size),
             .kind = kind});
        return document_.tokens.size() - 1;
    }

    void close(std::size_t container, std::uint32_t members) noexcept {
        Token& token = document_.tokens[container];
        token.size = members;
        token.extent = static_cast<std::uint32_t>(document_.tokens.size() - container);
    }

    bool add_value(ondemand::value value, std::size_t depth) {
        const std::string_view token = value.raw_json_token();
        const char* const start = token.data();
        if (token.starts_with('{')) {
            ondemand::object object;
            return depth != nesting_limit && value.get_object().get(object) == simdjson::SUCCESS &&
                   add_object(object, start, depth + 1);
        }
        if (token.starts_with('[')) {
            ondemand::array array;
            return depth != nesting_limit && value.get_array().get(array) == simdjson::SUCCESS &&
                   add_array(array, start, depth + 1);
        }
        return token.starts_with('"') ? add_string(value.get_string(), start) : add_word(token);
    }

    bool add_object(ondemand::object object, const char* start, std::size_t depth) {
        const std::size_t own = add_token(Kind::object, start);
        std::uint32_t members = 0;
        for (auto member : object) {
            ondemand::field field;
            if (std::move(member).get(field) != simdjson::SUCCESS) {
                return false;
            }
            const char* const key = field.key().raw() - 1;
            if (!add_string(field.unescaped_key(), key) || !add_value(field.value(), depth)) {
                return false;
            }
            ++members;
        }
        close(own, members);
        return true;
    }

    bool add_array(ondemand::array array, const char* start, std::size_t depth) {
        const std::size_t own = add_token(Kind::array, start);
        std::uint32_t members = 0;
        for (auto member : array) {
            ondemand::value value;
            if (std::move(member).get(value) != simdjson::SUCCESS || !add_value(value, depth)) {
                return false;
            }
            ++members;
        }
        close(own, members);
        return true;
    }

    bool add_string(simdjson::simdjson_result<std::string_view> parsed, const char* start) {
        std::string_view bytes;
        if (std::move(parsed).get(bytes) != simdjson::SUCCESS) {
            return false;
        }
        Token& token = document_.tokens[add_token(Kind::string, start, bytes.size())];
        if (std::string_view(start + 1, bytes.size()).find('\\') != std::string_view::npos) {
            token.is_escaped = true;
            token.extent = static_cast<std::uint32_t>(document_.unescaped.size());
            document_.unescaped += bytes;
        }
        return true;
    }

    bool add_word(std::string_view token) {
        const std::string_view word = token.substr(0, token.find_last_not_of(" \t\r\n") + 1);
        const Kind kind = word == "null"                      ? Kind::null
                          : word == "true" || word == "false" ? Kind::boolean
                                                              : Kind::number;
        add_token(kind, word.data(), word.size());
        return kind != Kind::number || Decimal::parse(word);
    }

    Document& document_;
};

} // namespace

Document::Document(std::span<const std::byte> file, Budget& budget) {
    check_text_size(file.size());
    text = decode_text(file, simdjson::SIMDJSON_PADDING, budget);
    const std::size_t size = text.size();
    check_text_size(size);

    // One of these comes before each token but the first.
    const auto most_tokens =
        1 + static_cast<std::size_t>(std::ranges::count_if(text, [](char byte) {
            return byte == ',' || byte == ':' || byte == '[' || byte == '{';
        }));
    budget.charge(most_tokens, sizeof(Token));
    budget.charge(size, parser_bytes_per_byte);
    tokens.reserve(most_tokens);

    text.resize(size + simdjson::SIMDJSON_PADDING);
    const bool is_object = TreeBuilder(*this).build(size);
    text.resize(size);
    if (!is_object) {
        explain_syntax(text);
        refuse(Errc::corrupt, "it is not a Varve save: it is JSON, but not an object.");
    }
}

Node Node::find(std::string_view wanted) const noexcept {
    for (const Node member : *this) {
        if (member.key() == wanted) {
            return member;
        }
    }
    return {};
}

std::string Node::place() const {
    std::string path;
    for (Node above(*document_); above.at_ != at_;) {
        std::size_t index = 0;
        Iterator member = above.begin();
        for (; (*member).past() <= at_; ++member) {
            ++index;
        }
        if (above.kind() == Kind::object) {
            add_key_to_path(path, (*member).key());
        } else {
            add_index_to_path(path, index);
        }
        above = *member;
    }
    return describe_place(document_->text, token().offset, path);
}

bool is_utf8(std::string_view text) noexcept {
    return simdjson::validate_utf8(text.data(), text.size());
}

} // namespace varve::detail::io::json
