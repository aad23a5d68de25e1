"""Tests that the link check refuses each kind of broken link, and nothing else."""

import tempfile
import unittest
from pathlib import Path

from check_links import find_problems

TOPIC = "# The `varve` command\n## Errors\n## Errors\n```sh\n# A comment\n```\n"


def problems_with(readme: str) -> str:
    """What the check says of a README beside one page."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "docs").mkdir()
        Path(folder, "docs/topic.md").write_text(TOPIC, encoding="utf-8")
        Path(folder, "README.md").write_text(readme, encoding="utf-8")
        return "\n".join(find_problems(Path(folder)))


class Links(unittest.TestCase):
    def test_accepts_files_headings_and_other_sites(self) -> None:
        readme = "[a](docs/topic.md#the-varve-command) [b](docs/topic.md#errors-1) [c](https://x.y)"
        self.assertEqual(problems_with(readme), "")

    def test_does_not_take_lambdas_for_links(self) -> None:
        readme = "[a](docs/topic.md) `[](int) {}`\n```cpp\n[](int) {}\n```\n<!-- cpp\n[](int)\n-->"
        self.assertEqual(problems_with(readme), "")

    def test_refuses_a_missing_file(self) -> None:
        self.assertIn("README.md:2: gone.md: there is no such file", problems_with("\n[a](gone.md)"))

    def test_refuses_a_missing_heading(self) -> None:
        self.assertIn("no such heading", problems_with("[a](docs/topic.md#a-comment)"))

    def test_refuses_a_page_that_the_readme_omits(self) -> None:
        self.assertIn("docs/topic.md: add it", problems_with(""))


if __name__ == "__main__":
    unittest.main()
