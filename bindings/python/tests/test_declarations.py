"""The declarations that were read from the headers are what a C compiler reads there."""
import ctypes
import re
import subprocess
from pathlib import Path

from layout import compiled_layout, includes
from support import Case
from terrane import _native as c


class Declarations(Case):
    def test_sizes_and_offsets_are_the_compilers(self):
        for place, expected in compiled_layout().items():
            name, _, member = place.partition(".")
            made = c.c_type(name)
            found = getattr(made, member).offset if member else ctypes.sizeof(made)
            self.assertEqual(found, expected, place)

    def test_constants_are_the_compilers(self):
        checks = "".join(f'_Static_assert({name} == {value}, "{name}");\n'
                         for name, value in c.CONSTANTS.items())
        subprocess.run(["gcc", "-xc", "-fsyntax-only", "-"], input=includes() + checks, text=True,
                       check=True)

    def test_signatures_are_the_compilers_and_each_library_has_its_functions(self):
        subprocess.run(["gcc", "-xc", "-fsyntax-only", "-aux-info", "listed", "-"],
                       input=includes(), text=True, check=True)
        listed = re.sub(r"\bconst\b| ", "", Path("listed").read_text())
        listed = listed.replace("_Bool", "bool").replace("(void)", "()")
        listed = re.sub(r"\btrn_block\b|(?<=extern)trn_block(?=trn_)", "uint16_t", listed)
        listed = re.sub(r"\w+\(\*\)(\([^()]*\))?", "callback", listed)
        self.assertGreater(len(c.INTERFACE["functions"]), 100)
        for name, declared in c.INTERFACE["functions"].items():
            parameters = ",".join(each["type"] for each in declared["parameters"])
            signature = f"extern{declared['result']}{name}({parameters});"
            self.assertTrue(signature in listed, signature)
            self.assertTrue(c.function(name))
