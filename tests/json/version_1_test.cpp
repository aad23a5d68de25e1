// Every later release must load this text, so it is never edited.
#include "json/checks.hpp"

namespace varve::test {
namespace {

constexpr std::string_view town_in_version_1 = R"({
  "format": "varve",
  "version": 1,
  "types": {
    "Burning": {
      "kind": "struct",
      "fields": [
        {"name": "ticks", "type": "i32"}
      ]
    },
    "Likes": {"kind": "struct"},
    "Mood": {
      "kind": "enum",
      "number": "i8",
      "constants": [
        {"name": "calm", "value": 0},
        {"name": "angry", "value": -3}
      ]
    },
    "Owes": {
      "kind": "struct",
      "fields": [
        {"name": "coins", "type": "i32"}
      ]
    },
    "Position": {
      "kind": "struct",
      "fields": [
        {"name": "x", "type": "f32"},
        {"name": "y", "type": "f32"}
      ]
    },
    "game.Health": {
      "kind": "struct",
      "fields": [
        {"name": "points", "type": "u8"}
      ]
    }
  },
  "components": {
    "Burning": {"storage": "sparse"},
    "Likes": {"relation": {}},
    "Mood": {},
    "Owes": {"relation": {"exclusive": true}},
    "Position": {},
    "game.Health": {}
  },
  "entities": [
    {
      "id": "0v1",
      "name": "inn",
      "components": {
        "Burning": {"ticks": 3},
        "Position": {"x": 1, "y": 2.5}
      },
      "children": [
        "2v1",
        "1v1"
      ]
    },
    {
      "id": "1v1",
      "components": {
        "Burning": {"ticks": 2},
        "Position": {"x": 3, "y": 4},
        "game.Health": {"points": 90}
      }
    },
    {
      "id": "2v1",
      "name": "Müsli 🐈",
      "components": {
        "Position": {"x": 5, "y": 6},
        "game.Health": {"points": 9}
      },
      "disabled": ["game.Health"]
    },
    {
      "id": "3v1",
      "components": {
        "Burning": {"ticks": 1},
        "Position": {"x": 7, "y": 8},
        "game.Health": {"points": 1}
      }
    }
  ],
  "pairs": {
    "Likes": [
      {"source": "2v1", "target": "1v1"}
    ],
    "Owes": [
      {"source": "1v1", "target": "0v1", "value": {"coins": 12}}
    ]
  },
  "resources": {
    "Mood": "angry"
  },
  "free_ids": [
    "4v1"
  ],
  "tables": [
    ["Position"],
    ["Position", "game.Health"],
    ["game.Health"]
  ],
  "sparse_order": {
    "Burning": [
      "3v1",
      "1v1",
      "0v1"
    ]
  }
}
)";

TEST(JsonVersion1, IsWhatIsWritten) {
    EXPECT_EQ(json_of(small_town()), town_in_version_1);
}

TEST(JsonVersion1, Loads) {
    World world;
    load_text(world, town_in_version_1);
    World town = small_town();
    EXPECT_EQ(state_hash(world), state_hash(town));
}

} // namespace
} // namespace varve::test
