import os
import tempfile
import unittest

import numpy as np
import terrane
from headers import REPOSITORY

RAMP = REPOSITORY / "tests/support/ramp.yaml"
# Hours of work for any call that is not ended.
VAST_AREA = (0, 0, 1 << 20, 1 << 20)


def ramp_heights(xs, zs, base=0):
    """What the recipe's formula gives, indexed [z, x]."""
    return base + np.array(xs)[None, :] / 4 + np.array(zs)[:, None] / 8 + 1 / 16


class Case(unittest.TestCase):
    """Runs in an empty folder, with a world of the ramp."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        self.world = terrane.World(RAMP, threads=2)
        self.addCleanup(self.world.close)
