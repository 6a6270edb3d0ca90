"""Takes a Markdown page apart: fenced blocks, code spans, links and anchors."""
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

FENCE = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```$", re.MULTILINE)
NOT_RUN = re.compile(r"\s*\*Not run by the tests: ")
FILE_NAME = re.compile(r"(?:#|//) ([\w-]+\.\w+)\n")


class Fault(Exception):
    """Something that a page says and that does not hold."""


@dataclass
class Block:
    line: int
    language: str
    text: str
    is_marked: bool  # as not run
    output: str | None = None  # what the page says that it prints

    @property
    def file_name(self) -> str | None:
        named = FILE_NAME.match(self.text)
        return named[1] if named else None


class Page:
    def __init__(self, path: Path):
        self.path = path
        self.text = path.read_text(encoding="utf-8")
        # The blocks are blanked and not removed, so that lines keep their numbers.
        self.prose = FENCE.sub(lambda fence: "\n" * fence[0].count("\n"), self.text)

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        for fence in FENCE.finditer(self.text):
            indent, words = fence[1], fence[2].split() or [""]
            text = re.sub(f"(?m)^{indent}", "", fence[3])
            if words[-1] == "output" and blocks and blocks[-1].output is None:
                blocks[-1].output = text
            else:
                is_marked = bool(NOT_RUN.match(self.text, fence.end()))
                blocks.append(Block(line_at(self.text, fence.start()), words[0], text, is_marked))
        return blocks

    def find(self, pattern: str) -> Iterator[tuple[int, str]]:
        for found in re.finditer(pattern, self.prose):
            yield line_at(self.prose, found.start()), " ".join(found[1].split())

    def spans(self) -> Iterator[tuple[int, str]]:
        return self.find(r"`([^`]+)`")

    def links(self) -> Iterator[tuple[int, str]]:
        return self.find(r"\]\(([^)\s]+)\)")

    def anchors(self) -> set[str]:
        """As GitHub makes them from headings, with a number after one that repeats."""
        anchors: set[str] = set()
        for _, heading in self.find(r"(?m)^#+ (.*)"):
            name = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            anchor, repeats = name, 0
            while anchor in anchors:
                repeats += 1
                anchor = f"{name}-{repeats}"
            anchors.add(anchor)
        return anchors


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
