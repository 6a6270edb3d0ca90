"""Asks the C compiler where each member of each public struct lies, for the bindings' tests.

It prints "STRUCT SIZE" and "STRUCT.MEMBER OFFSET", a line each.
"""
import subprocess
import tempfile
from pathlib import Path

from headers import REPOSITORY, read_interface


def includes() -> str:
    return "".join(f'#include "{path}"\n' for path in (REPOSITORY / "include/terrane").glob("*.h"))


def compiled_layout() -> dict[str, int]:
    sizes = {}
    for name, members in read_interface()["structs"].items():
        sizes[name] = f"sizeof({name})"
        sizes.update({f"{name}.{m['name']}": f"offsetof({name}, {m['name']})" for m in members})
    prints = "".join(f'printf("%zu\\n", {size});\n' for size in sizes.values())
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "layout")
        subprocess.run(["cc", "-xc", "-", "-o", program], check=True, text=True,
                       input=f"{includes()}#include <stdio.h>\nint main(void) {{\n{prints}}}")
        return dict(zip(sizes, map(int, subprocess.check_output([program]).split())))


if __name__ == "__main__":
    for place, size in compiled_layout().items():
        print(place, size)
