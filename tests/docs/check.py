"""Checks pages against the program and the libraries beside it. docs/contributing.md has the rules.

Usage: check.py PROGRAM PAGE...
"""
import json
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator

from mentions import Product, check_link
from page import Fault, Page
from reader import Reader


def faults_in(page: Page, product: Product, reader: Reader) -> list[str]:
    faults = []

    @contextmanager
    def at(line: int) -> Iterator[None]:
        try:
            yield
        except (Fault, json.JSONDecodeError) as fault:
            faults.append(f"{page.path}:{line}: {fault}")

    for line, _ in page.find(r"(```|~~~)"):
        faults.append(f"{page.path}:{line}: this fence is not one of a pair of ```")
    for line, link in page.links():
        with at(line):
            check_link(page, link)
    for line, span in page.spans():
        with at(line):
            product.check_span(span)

    blocks = page.blocks()
    last_shell = max((b.line for b in blocks if b.language == "sh" and not b.is_marked), default=0)
    for block in blocks:
        with at(block.line):
            product.check_c_names(block.text)
            if block.language == "sh":
                product.check_shell(block.text)
            if not block.is_marked:
                reader.follow(block, commands_follow=block.line < last_shell)
    return faults


def main(program: Path, paths: list[str]) -> int:
    product = Product(program)
    status = 0
    for path in paths:
        with tempfile.TemporaryDirectory() as folder:
            faults = faults_in(Page(Path(path)), product, Reader(program, Path(folder)))
        print("\n".join(faults) or f"{path} holds", flush=True)
        status |= bool(faults)
    return status


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
