// Letters of five dots by five.
#pragma once

#include <cctype>
#include <cstddef>
#include <string_view>

namespace survivors {

inline constexpr std::string_view font_letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,:!?'+-/%<_";

inline constexpr std::string_view font_rows[] = {
    " ###  ####   #### ####  ##### #####  #### #   #  ###      # #   # #    ",
    "#   # #   # #     #   # #     #     #     #   #   #       # #  #  #    ",
    "##### ####  #     #   # ####  ####  #  ## #####   #       # ###   #    ",
    "#   # #   # #     #   # #     #     #   # #   #   #   #   # #  #  #    ",
    "#   # ####   #### ####  ##### #      ###  #   #  ###   ###  #   # #####",

    "#   # #   #  ###  ####   ###  ####   #### ##### #   # #   # #   # #   #",
    "## ## ##  # #   # #   # #   # #   # #       #   #   # #   # #   #  # # ",
    "# # # # # # #   # ####  # # # ####   ###    #   #   # #   # # # #   #  ",
    "#   # #  ## #   # #     #  #  #  #      #   #   #   #  # #  ## ##  # # ",
    "#   # #   #  ###  #      ## # #   # ####    #    ###    #   #   # #   #",

    "#   # #####  ###    #   ####  ####  #  #  #####  ###  #####  ###   ### ",
    " # #     #  #  ##  ##       #     # #  #  #     #         # #   # #   #",
    "  #     #   # # #   #    ###   ###  ##### ####  ####     #   ###   ####",
    "  #    #    ##  #   #   #         #    #      # #   #   #   #   #     #",
    "  #   #####  ###   ###  ##### ####     #  ####   ###    #    ###   ### ",

    "                    #    ###    #     #             # ##  #    #       ",
    "              #     #   #   #   #     #            #  ## #    #        ",
    "                    #     ##        #####  ###    #     #    #         ",
    "        #     #                       #          #     # ##   #        ",
    "  #    #            #     #           #         #     #  ##    #  #####",
};

/// A letter that the font lacks is blank.
inline bool has_dot(char letter, std::size_t column, std::size_t row) {
    const int capital = std::toupper(static_cast<unsigned char>(letter));
    const std::size_t at = font_letters.find(static_cast<char>(capital));
    return at != std::string_view::npos &&
           font_rows[at / 12 * 5 + row][at % 12 * 6 + column] == '#';
}

} // namespace survivors
