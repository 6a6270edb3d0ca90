"""Builds up a recipe from a page's YAML blocks, by the rule that the tutorial gives its reader.

Usage: recipe.py PAGE FOLDER   writes the recipe after each block as FOLDER/step-N.yaml
"""
import re
import sys
from pathlib import Path

from page import Page


class Recipe:
    def __init__(self) -> None:
        # The lines of each member of each section. A section's own line is its member "".
        self.sections: dict[str, dict[str, str]] = {}

    def add(self, text: str) -> None:
        """Each member joins its section, in place of any that has its name."""
        if is_whole(text):
            self.sections.clear()
        members: dict[str, str] | None = None
        member = ""
        for line in text.splitlines(keepends=True):
            if not line.strip() or line.lstrip().startswith("#"):
                continue
            name = line.partition(":")[0]
            if not line.startswith(" ") or members is None:
                members, member = self.sections.setdefault(name, {}), ""
            elif line.startswith("   "):
                line = members[member] + line
            else:
                member = line if line.startswith("  -") else name
            members[member] = line

    def text(self) -> str:
        return "\n".join("".join(members.values()) for members in self.sections.values())


def is_whole(text: str) -> bool:
    return bool(re.search(r"(?m)^terrane:", text))


def write_steps(page: Page, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    recipe = Recipe()
    for step, block in enumerate((b for b in page.blocks() if b.language == "yaml"), start=1):
        recipe.add(block.text)
        (folder / f"step-{step}.yaml").write_text(recipe.text(), encoding="utf-8")


if __name__ == "__main__":
    write_steps(Page(Path(sys.argv[1])), Path(sys.argv[2]))
