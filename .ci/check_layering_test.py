"""Tests that the layering check refuses each kind of bad include, and nothing else."""

import tempfile
import unittest
from pathlib import Path

from check_layering import find_problems

HEADERS = {
    "include/varve/entity.hpp": "#include <cstdint>",
    "include/varve/world.hpp": "#include <varve/entity.hpp>",
    "include/varve/handle.hpp": '#include "world.hpp"',
    "src/base/pages.hpp": "#include <thread>",
    "src/storage/table.hpp": '#include "base/pages.hpp"\n#include <varve/entity.hpp>',
    "src/query/match.hpp": '#include "storage/table.hpp"',
    "src/schedule/crew.hpp": "",
}


def problems_with(name: str, text: str) -> str:
    """What the check says of a sound project with one more file."""
    with tempfile.TemporaryDirectory() as folder:
        for file, content in {**HEADERS, name: text}.items():
            path = Path(folder, file)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content, encoding="utf-8")
        return "\n".join(find_problems(Path(folder)))


class Layering(unittest.TestCase):
    def test_accepts_includes_that_point_down(self) -> None:
        text = '#include <varve/world.hpp>\n#include "query/match.hpp"'
        self.assertEqual(problems_with("src/world/world.cpp", text), "")

    def test_refuses_an_include_that_points_up(self) -> None:
        for name in ("storage/table.hpp", "../storage/table.hpp"):
            self.assertEqual(
                problems_with("src/base/pages.cpp", f'\n#include "{name}"'),
                f"src/base/pages.cpp:2: includes {name}: src/storage is not below src/base",
            )

    def test_refuses_an_include_between_layers_of_one_rank(self) -> None:
        problems = problems_with("src/concurrent/pin.cpp", '#include "schedule/crew.hpp"')
        self.assertIn("src/schedule is not below src/concurrent", problems)

    def test_refuses_the_world_from_below(self) -> None:
        problems = problems_with("src/query/match.cpp", "#include <varve/world.hpp>")
        self.assertIn("reaches include/varve/world.hpp", problems)

    def test_names_the_headers_that_lead_to_the_world(self) -> None:
        problems = problems_with("src/query/match.cpp", "#include <varve/handle.hpp>")
        self.assertIn("include/varve/handle.hpp -> include/varve/world.hpp", problems)

    def test_refuses_a_private_header_in_a_public_one(self) -> None:
        problems = problems_with("include/varve/detail/row.hpp", '#include "base/pages.hpp"')
        self.assertIn("cannot use src/", problems)

    def test_refuses_a_slow_standard_header_in_a_public_one(self) -> None:
        problems = problems_with("include/varve/query.hpp", "#  include <functional>")
        self.assertIn("too slow", problems)

    def test_refuses_a_file_outside_the_layers(self) -> None:
        self.assertIn("in no layer", problems_with("src/misc/things.cpp", ""))

    def test_refuses_a_system_header_outside_the_platform_file(self) -> None:
        text = "#include <unistd.h>"
        self.assertIn("not standard C++", problems_with("src/base/pages.cpp", text))
        self.assertEqual(problems_with("src/base/platform.cpp", text), "")


class Extensions(unittest.TestCase):
    def test_refuses_each_kind_in_the_core_and_the_modules(self) -> None:
        for text in (
            "return __builtin_ctz(x);",
            "__attribute__((cold)) void f();",
            "unsigned __int128 wide;",
            "int* __restrict p;",
            "[[gnu::cold]] void f();",
            "[[using clang: noinline]] void f();",
            "#  pragma GCC unroll 4",
            '_Pragma("unroll")',
            "#include <immintrin.h>",
            "#include <arm_neon.h>",
            "_mm256_add_ps(a, b);",
            'asm volatile("pause");',
            "int n = 1'000 + __builtin_ctz(x) + 1'000;",
            "f('\"', __PRETTY_FUNCTION__, '\"');",
        ):
            for name in ("include/varve/ref.hpp", "src/base/platform.cpp", "modules/io/src/a.cpp"):
                with self.subTest(text=text, name=name):
                    problems = problems_with(name, f"/* one\ntwo */\n{text}")
                    self.assertRegex(problems, f"{name}:3: .* is a compiler extension")

    def test_accepts_them_in_the_compiler_header(self) -> None:
        text = "#define VARVE_COLD [[gnu::cold]]"
        self.assertEqual(problems_with("include/varve/detail/compiler.hpp", text), "")

    def test_accepts_standard_names_comments_strings_and_tests_of_the_platform(self) -> None:
        text = """#pragma once
            #if defined(_WIN32) || defined(__linux__) || __has_include(<version>)
            #define CALL(...) f(__func__ __VA_OPT__(,) __VA_ARGS__) // not __builtin_trap
            const char* names[] = {"__int128", R"x(" __asm__)x"};"""
        self.assertEqual(problems_with("modules/io/src/a.cpp", text), "")


if __name__ == "__main__":
    unittest.main()
