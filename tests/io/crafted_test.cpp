// Files with valid checksums, written from docs/file-format.md alone.
#include <cstring>

#include <xxhash.h>

#include "io/checks.hpp"

namespace varve::test {
namespace {

template <class T>
std::string raw_bytes(T value) {
    std::string bytes(sizeof value, '\0');
    std::memcpy(bytes.data(), &value, sizeof value);
    return bytes;
}

std::string small_numbers(std::initializer_list<char> numbers) {
    return numbers;
}

std::string first_id_of(std::uint64_t slot) {
    return raw_bytes(std::uint64_t{1} << 32U | slot);
}

Bytes crafted_file(std::uint32_t kind, const std::string& stream) {
    std::string file = "\x89VARVE\r\n" + raw_bytes(std::uint32_t{1}) + raw_bytes(kind);
    std::uint64_t chain = XXH3_64bits_withSeed(file.data(), file.size(), 0);
    const auto add = [&](const std::string& bytes) {
        chain = XXH3_64bits_withSeed(bytes.data(), bytes.size(), chain);
        file += bytes;
    };
    for (const std::string& part : {stream, std::string()}) {
        const std::string size = raw_bytes(static_cast<std::uint32_t>(part.size()));
        add(size + size);
        file += raw_bytes(static_cast<std::uint32_t>(chain));
        if (!part.empty()) {
            add(part);
            file += raw_bytes(chain);
        }
    }
    const std::span<const std::byte> bytes = std::as_bytes(std::span(file));
    return {bytes.begin(), bytes.end()};
}

// Three slots, no types and no entries, the rows of three bare entities, and these sections.
std::string with_three_entities(const std::string& sections) {
    return small_numbers({3, 0, 0, 1, 3}) + first_id_of(0) + first_id_of(1) + first_id_of(2) +
           '\0' + sections + '\0';
}

Result<void> apply_crafted(const std::string& sections) {
    World world;
    return apply_delta(world,
                       crafted_file(1, std::string(16, '\0') + with_three_entities(sections)),
                       {DeltaCheck::changes});
}

std::string child_section(const std::string& parent, std::uint64_t child) {
    return '\5' + parent + '\1' + first_id_of(child);
}

TEST(CraftedFiles, LoadIfTheyFollowTheSpecification) {
    World world;
    load(world, crafted_file(0, with_three_entities(child_section(first_id_of(2), 0)))).value();
    EXPECT_EQ(world.size(), 3U);
    EXPECT_EQ(world.hierarchy().parent(Entity::from_bits(std::uint64_t{1} << 32U)).index(), 2U);
}

TEST(CraftedFiles, CannotRepeatWhatTakesAsLongAsTheWorldIsLarge) {
    for (const std::string& section :
         {small_numbers({4, 0}), small_numbers({13}), small_numbers({15})}) {
        EXPECT_TRUE(apply_crafted(section));
        EXPECT_TRUE(fails_with(apply_crafted(section + section).error(), Errc::corrupt, {"twice"}));
    }
}

TEST(CraftedFiles, CannotMoveASubtreeToAndFro) {
    const std::string attach = child_section(first_id_of(0), 2);
    const std::string detach = child_section(std::string(8, '\0'), 2);
    EXPECT_TRUE(apply_crafted(detach + attach + attach));
    EXPECT_TRUE(fails_with(apply_crafted(attach + detach).error(), Errc::corrupt, {"detaches"}));
    EXPECT_TRUE(fails_with(apply_crafted(attach + child_section(first_id_of(1), 2)).error(),
                           Errc::corrupt, {"second parent"}));
}

} // namespace
} // namespace varve::test
