// A parsed text, to read in any order. A value can find its own place in the text, so readers keep
// no path while all goes well.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "problem.hpp"

namespace varve::detail::io::json {

enum class Kind : std::uint8_t { null, boolean, number, string, array, object };

// One value or key. An array's elements follow it, and so do an object's keys and values in turn.
struct Token {
    std::uint32_t offset = 0; // In the text.
    std::uint32_t size = 0;   // Members, or bytes without quotes and escapes.
    std::uint32_t extent = 1; // Tokens, with this one. For an escaped string, where its bytes are.
    Kind kind = Kind::null;
    bool is_escaped = false;
};

struct Document {
    // Refuses all but a JSON object.
    Document(std::span<const std::byte> file, Budget& budget);

    std::string text;
    std::string unescaped;
    std::vector<Token> tokens;
};

// A value of a document, or none, which has no members. A view: pass it by value.
class Node {
public:
    class Iterator;

    Node() = default;
    explicit Node(const Document& document, std::size_t at = 0) noexcept
        : document_(&document), at_(at) {}

    explicit operator bool() const noexcept { return document_ != nullptr; }

    [[nodiscard]] Kind kind() const noexcept { return token().kind; }

    // A string's bytes, or another scalar as it was written.
    [[nodiscard]] std::string_view text() const noexcept {
        const Token& own = token();
        return {own.is_escaped
                    ? document_->unescaped.data() + own.extent
                    : document_->text.data() + own.offset + (own.kind == Kind::string ? 1 : 0),
                own.size};
    }

    // For a member of an object.
    [[nodiscard]] std::string_view key() const noexcept { return Node(*document_, at_ - 1).text(); }

    // These three are for the members of an array or an object.
    [[nodiscard]] std::size_t size() const noexcept { return *this ? token().size : 0; }
    [[nodiscard]] Iterator begin() const noexcept;
    [[nodiscard]] Iterator end() const noexcept;

    // The first member of an object with this key, or none.
    [[nodiscard]] Node find(std::string_view wanted) const noexcept;

    // The line, the column and the path. It takes time in proportion to the text.
    [[nodiscard]] std::string place() const;

private:
    [[nodiscard]] const Token& token() const noexcept { return document_->tokens[at_]; }
    [[nodiscard]] std::size_t past() const noexcept {
        return at_ + (token().is_escaped ? 1 : token().extent);
    }

    const Document* document_ = nullptr;
    std::size_t at_ = 0;
};

class Node::Iterator {
public:
    Iterator() = default;
    Iterator(const Node& container, std::size_t at) noexcept
        : document_(container.document_),
          keys_(container.kind() == Kind::object ? 1 : 0),
          at_(at) {}

    Node operator*() const noexcept { return Node(*document_, at_ + keys_); }

    Iterator& operator++() noexcept {
        at_ = (**this).past();
        return *this;
    }

    bool operator==(const Iterator& other) const noexcept { return at_ == other.at_; }

private:
    const Document* document_ = nullptr;
    std::size_t keys_ = 0;
    std::size_t at_ = 0;
};

inline Node::Iterator Node::begin() const noexcept {
    return *this ? Iterator(*this, at_ + 1) : Iterator();
}

inline Node::Iterator Node::end() const noexcept {
    return *this ? Iterator(*this, past()) : Iterator();
}

[[nodiscard]] bool is_utf8(std::string_view text) noexcept;

} // namespace varve::detail::io::json
