"""Builds the Python wheel. pip calls the hooks of PEP 517 here, which compile the libraries first.

The wheel has no extension module, so one serves every version of Python, and building it needs
nothing from a package index. To pack libraries that are built already:

Usage: wheel_backend.py OUTPUT_FOLDER LIBRARY_FOLDER [LICENSE_FOLDER]

With a folder of licences, the dependencies are taken to be linked in, and the wheel is portable.
"""
import base64
import hashlib
import json
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path
from typing import Optional

from headers import REPOSITORY, read_interface, version_of

LIBRARY_PATTERNS = ("libterrane*.so.0", "terrane*.dll", "libterrane*.0.dylib")
METADATA = """\
Metadata-Version: 2.1
Name: terrane
Version: {version}
Summary: Endless voxel terrain from a seed and a recipe
License: MIT
Classifier: Typing :: Typed
Requires-Python: >=3.10
Requires-Dist: numpy>=1.22
Description-Content-Type: text/markdown

{manual}"""


def metadata() -> bytes:
    manual = (REPOSITORY / "docs/python.md").read_text(encoding="utf-8")
    return METADATA.format(version=version_of(read_interface()), manual=manual).encode()


def platform_tag(libraries: list[Path], is_portable: bool) -> str:
    if libraries[0].suffix == ".dll":
        return "win_amd64"
    tag = re.sub(r"[-.]", "_", sysconfig.get_platform())
    needed = [int(minor) for library in libraries
              for minor in re.findall(rb"GLIBC_2\.(\d+)", library.read_bytes())]
    return tag.replace("linux", f"manylinux_2_{max(needed)}") if is_portable and needed else tag


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def pack(output: Path, built: Path, licenses: Optional[Path] = None) -> str:
    libraries = [path for pattern in LIBRARY_PATTERNS for path in sorted(built.glob(pattern))
                 if path.name.count(".") <= 2]
    if len(libraries) != 2:
        raise FileNotFoundError(f"{built} does not hold both of Terrane's shared libraries")
    interface = read_interface()
    name = f"terrane-{version_of(interface)}"
    tag = f"py3-none-{platform_tag(libraries, licenses is not None)}"
    about = f"{name}.dist-info"

    sources = sorted((REPOSITORY / "bindings/python/terrane").glob("*.py"))
    files = {f"terrane/{path.name}": path.read_bytes() for path in sources + libraries}
    files["terrane/py.typed"] = b""
    files["terrane/interface.json"] = json.dumps(interface).encode()
    for path in [REPOSITORY / "LICENSE", *(sorted(licenses.iterdir()) if licenses else [])]:
        files[f"{about}/licenses/{path.name}"] = path.read_bytes()
    files[f"{about}/METADATA"] = metadata()
    files[f"{about}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: terrane\nRoot-Is-Purelib: false\nTag: {tag}\n".encode())
    record = "".join(record_line(*file) for file in files.items()) + f"{about}/RECORD,,\n"
    files[f"{about}/RECORD"] = record.encode()

    with zipfile.ZipFile(output / f"{name}-{tag}.whl", "w") as wheel:
        for member, content in files.items():
            entry = zipfile.ZipInfo(member)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return f"{name}-{tag}.whl"


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: object = None) -> str:
    with tempfile.TemporaryDirectory() as build:
        subprocess.run(["cmake", "-S", str(REPOSITORY), "-B", build, "-DTERRANE_VIEWER=OFF",
                        "-DCMAKE_BUILD_WITH_INSTALL_RPATH=ON"], check=True)
        subprocess.run(["cmake", "--build", build, "--parallel", str(os.cpu_count() or 1),
                        "--target", "terrane_io_shared"], check=True)
        return pack(Path(wheel_directory), Path(build))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Packs the checkout's last commit."""
    name = f"terrane-{version_of(read_interface())}"
    output = Path(sdist_directory, f"{name}.tar.gz").resolve()
    subprocess.run(["git", "-C", str(REPOSITORY), "archive", f"--prefix={name}/", f"-o{output}",
                    f"--add-virtual-file={name}/PKG-INFO:{metadata().decode()}", "HEAD"],
                   check=True)
    return output.name


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    print(pack(*map(Path, sys.argv[1:])))
