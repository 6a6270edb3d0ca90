"""Reads the public C headers into plain data, from which each binding makes its declarations.

It knows the few forms of declaration that those headers use. Any other is left out, with whatever
holds it by value, so it troubles only a binding that tries to use it.

A type is written as its name, then a star for each pointer, with no `const`. A pointer to a
function is "callback".
"""
import re
from pathlib import Path
from typing import Iterator, TypedDict

REPOSITORY = Path(__file__).resolve().parent.parent
SCALARS = {"bool", "char", "int", "float", "double", "size_t", "callback",
           *(f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64))}


class Variable(TypedDict):
    name: str
    type: str
    count: int  # of an array's elements, over all its dimensions; 0 for no array


class Function(TypedDict):
    library: str
    result: str
    parameters: list[Variable]


class Interface(TypedDict):
    constants: dict[str, int]
    enums: dict[str, dict[str, int]]
    structs: dict[str, list[Variable]]  # each after those that it holds
    functions: dict[str, Function]


class Reader:
    def __init__(self) -> None:
        self.found = Interface(constants={}, enums={}, structs={}, functions={})
        self.aliases: dict[str, str] = {}
        self.function_types: set[str] = set()
        self.paths: set[Path] = set()

    def read(self, path: Path) -> None:
        if path in self.paths:
            return
        self.paths.add(path)
        text = path.read_text(encoding="utf-8")
        for name in re.findall(r'#include "(.+)"', text):
            self.read(path.parent / name)
        is_io = "belongs to libterrane-io" in " ".join(text.replace("//", " ").split())
        text = re.sub(r"//.*", "", text)
        for name, value in re.findall(r"#define (TRN_\w+) (.+)", text):
            try:
                self.found["constants"][name] = self.number(value)
            except ValueError:
                continue
        text = re.sub(r"(?m)^#.*|\bconst\b", "", text)
        # The members of a union are alike in size, so its first stands for it.
        text = re.sub(r"union \{([^;]*;)[^}]*\};", r"\1", text)
        for statement in split(text, ";"):
            try:
                self.declare(statement, "terrane-io" if is_io else "terrane")
            except ValueError:
                continue

    def number(self, text: str) -> int:
        text = re.sub(r"U?INT64_C|[()]", "", text).strip()
        left, shift, right = text.partition("<<")
        if shift:
            return self.number(left) << self.number(right)
        return self.found["constants"][text] if text in self.found["constants"] else int(text, 0)

    def declare(self, text: str, library: str) -> None:
        if match := re.fullmatch(r"(?:typedef )?enum (\w*) ?\{(.*)\}.*", text):
            values = dict(self.enumerators(match[2]))
            self.found["constants"].update(values)
            if match[1]:
                self.found["enums"][match[1]] = values
        elif match := re.fullmatch(r"(?:typedef )?struct (\w+) \{(.*)\}.*", text):
            self.found["structs"][match[1]] = [
                member for line in split(match[2], ";") for member in self.variables(line)]
        elif match := re.fullmatch(r"TRN_API (.+?)(\w+)\((.*)\)", text):
            parameters = [self.variables(each)[0] for each in split(match[3], ",")
                          if each != "void"]
            self.found["functions"][match[2]] = Function(
                library=library, result=match[1].replace(" ", ""), parameters=parameters)
        elif match := re.fullmatch(r"typedef \w+ (\w+)\(.*\)", text):
            self.function_types.add(match[1])
        elif match := re.fullmatch(r"typedef (\w+) (\w+)", text):
            self.aliases[match[2]] = match[1]

    def enumerators(self, text: str) -> Iterator[tuple[str, int]]:
        value = -1
        for each in split(text, ","):
            name, _, given = each.partition(" = ")
            value = self.number(given) if given else value + 1
            yield name, value

    def variables(self, text: str) -> list[Variable]:
        """Reads one declaration, which may name several, as `uint8_t low[3], high[3]` does."""
        if match := re.match(r"[\w *]+\(\*(\w+)\)\(", text):
            return [Variable(name=match[1], type="callback", count=0)]
        base, _, names = text.partition(" ")
        return [self.variable(self.aliases.get(base, base), each) for each in split(names, ",")]

    def variable(self, base: str, text: str) -> Variable:
        match = re.fullmatch(r"(\**)(\w+)((?:\[\w+\])*)", text.replace(" ", ""))
        if not match or not (match[1] or base in {*SCALARS, *self.found["enums"],
                                                  *self.found["structs"]}):
            raise ValueError(text)
        count = 0
        for length in re.findall(r"\w+", match[3]):
            count = (count or 1) * self.number(length)
        kind = "callback" if base in self.function_types else base + match[1]
        return Variable(name=match[2], type=kind, count=count)


def split(text: str, separator: str) -> list[str]:
    """Splits outside brackets, and makes each run of white space one space."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "({") - (character in ")}")
        if character == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [" ".join(part.split()) for part in parts if part.strip()]


def read_interface() -> Interface:
    reader = Reader()
    for path in sorted((REPOSITORY / "include/terrane").glob("*.h")):
        reader.read(path)
    for function in reader.found["functions"].values():
        function["result"] = reader.aliases.get(function["result"], function["result"])
    return reader.found


def version_of(interface: Interface) -> str:
    return ".".join(str(interface["constants"][f"TRN_VERSION_{part}"])
                    for part in ("MAJOR", "MINOR", "PATCH"))
