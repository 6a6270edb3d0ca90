"""Checks what a page mentions without running it: links, paths, C names, commands and options."""
import re
import shlex
import subprocess
from pathlib import Path

from page import Fault, Page
from reader import REPOSITORY

PATH = re.compile(r"(?:\.ci|app|bench|cmake|docs|examples|include|recipes|scripts|src|tests)/\S*")
C_NAME = re.compile(r"\b(?:trn|TRN)_\w+")
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
# What stands for a value of the reader's: FILE, a|b, [optional], $variable, {} or an ellipsis.
PLACEHOLDER = re.compile(r"\b[A-Z]+\b|WxH|[|\[${]|\.\.\.")


def check_link(page: Page, link: str) -> None:
    if "://" in link:
        return
    name, _, anchor = link.partition("#")
    target = page.path.parent / name if name else page.path
    if not target.exists():
        raise Fault(f"there is no {name}")
    if anchor and anchor not in Page(target).anchors():
        raise Fault(f"{target.name} has no heading for #{anchor}")


class Product:
    """What the program and the headers say that they have."""

    def __init__(self, program: Path):
        self.program = program
        names = re.findall(r"(?m)^  ([a-z]+(?: [a-z]+)?)  ", self.ask(["--help"]))
        self.options = {name: set(OPTION.findall(self.ask([*name.split(), "--help"])))
                        for name in names}
        headers = (REPOSITORY / "include/terrane").glob("*.h")
        self.c_names = set(C_NAME.findall("".join(path.read_text("utf-8") for path in headers)))

    def ask(self, arguments: list[str]) -> str:
        done = subprocess.run([str(self.program), *arguments], capture_output=True, text=True)
        if done.returncode != 0:
            raise Fault(done.stderr.strip())
        return done.stdout

    def check_c_names(self, text: str) -> None:
        for name in C_NAME.findall(text):
            if name not in self.c_names:
                raise Fault(f"no header has {name}")

    def check_span(self, span: str) -> None:
        self.check_c_names(span)
        if path := PATH.match(span):
            if not any(REPOSITORY.glob(re.sub(r"\b[A-Z]{2,}(?![a-zA-Z])", "*", path[0]))):
                raise Fault(f"there is no {path[0]}")
        elif span.startswith("--"):
            self.check_options(span, set.union({"--version"}, *self.options.values()))
        elif any(span.startswith(f"{name} -") for name in self.options):
            self.check_command(span)
        else:
            self.check_shell(span)

    def check_shell(self, script: str) -> None:
        """Finds each use of the program, up to a comment, a pipe or a redirection."""
        for arguments in re.findall(r"(?m)(?:^|[ (]|build/)terrane ([a-z].*?)(?= [#|>&:]|$)",
                                    script.replace("\\\n", "")):
            self.check_command(arguments)

    def check_command(self, arguments: str) -> None:
        name = max((n for n in self.options if f"{arguments} ".startswith(f"{n} ")), default=None)
        if name and (PLACEHOLDER.search(arguments) or OPTION.fullmatch(arguments.split()[-1])):
            self.check_options(arguments, self.options[name])
        else:
            # The program reads every option and its value before it answers --help.
            self.ask([*shlex.split(arguments), "--help"])

    def check_options(self, text: str, known: set[str]) -> None:
        for option in OPTION.findall(text):
            if option not in known:
                raise Fault(f"there is no option {option}")
