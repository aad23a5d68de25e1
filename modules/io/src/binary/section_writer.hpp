#pragma once

#include <algorithm>
#include <span>
#include <unordered_map>
#include <vector>

#include "binary/codec.hpp"
#include "contents.hpp"

namespace varve::detail::io {

struct RowRange {
    std::size_t first = 0;
    std::size_t size = 0;
};

// Writes the sections that saves and deltas have in common, from one state.
class SectionWriter {
public:
    // It writes the descriptions of these entries, which are all that sections may name.
    SectionWriter(FrameWriter& out, const Contents& contents,
                  std::span<const Entry* const> entries);

    // An entry's number. One of another state goes by its name.
    void put_entry(const Entry& entry);

    // Calls `put_item(item)` for each, in as many sections as it takes. Each section begins with
    // what `put_head()` writes.
    template <class Item, class PutHead, class PutItem>
    void list(Section section, const std::vector<Item>& items, PutHead put_head, PutItem put_item) {
        for (std::size_t at = 0; at != items.size(); ++at) {
            if (at % max_section_rows == 0) {
                begin(section);
                put_head();
                out_.put_number(std::min(items.size() - at, max_section_rows));
            }
            put_item(items[at]);
        }
    }

    void begin(Section section) { out_.put_byte(static_cast<unsigned>(section)); }
    void ids(Section section, const std::vector<Entity>& entities);

    // `Section::rows` or `Section::values`, for these columns of the table.
    void rows(Section section, const Contents::Table& table,
              std::span<const Contents::Column> columns, std::span<const RowRange> ranges);

    void table_order();

    // All but the first `kept` of the parent's children.
    void children(Entity parent, std::size_t kept);

    void names(const std::vector<Entity>& entities);
    void pairs(const Contents::Relation& relation, const std::vector<std::uint32_t>& numbers);
    void resource(const Contents::Resource& resource);

    // It is called with the number of rows in each section of them.
    std::function<void(std::size_t)> on_rows;

private:
    void row_section(std::size_t table, std::span<const Contents::Column> columns,
                     std::span<const RowRange> ranges, std::size_t count);
    void column(std::size_t table, const Contents::Column& column, std::span<const RowRange> ranges,
                std::size_t count);
    void put_value(const Entry& entry, const void* value);

    FrameWriter& out_;
    const Contents& contents_;
    const StateReader& state_;
    Codecs codecs_;
    std::unordered_map<std::string_view, std::size_t> numbers_;
};

} // namespace varve::detail::io
