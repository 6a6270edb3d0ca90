import multiprocessing
import os
import pickle
import shutil
import signal
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import terrane
from headers import REPOSITORY
from numpy.testing import assert_array_equal
from support import RAMP, VAST_AREA, Case

BOX = (0, -8, 0, 48, 128, 48)
needs_posix = unittest.skipIf(sys.platform == "win32", "it has no fork and no kill")


def when_busy(world, action):
    """Acts on another thread once a call is under way, which shows that the GIL is released."""
    def wait():
        while not world._handle.calls:
            threading.Event().wait(0.01)
        action()
    thread = threading.Thread(target=wait)
    thread.start()
    return thread


def in_fork(work):
    context = multiprocessing.get_context("fork")
    answers = context.Queue()

    def run():
        try:
            answers.put(work())
        except Exception as failure:
            answers.put(failure)

    process = context.Process(target=run, daemon=True)
    process.start()
    answer = answers.get(timeout=120)
    process.join()
    return answer


class Threads(Case):
    def test_threads_share_a_world(self):
        with ThreadPoolExecutor(4) as pool:
            for blocks in pool.map(self.world.blocks, [BOX] * 8):
                assert_array_equal(blocks, self.world.blocks(BOX))

    @needs_posix
    def test_ctrl_c_ends_a_long_call_and_leaves_the_world_usable(self):
        self.addCleanup(signal.signal, signal.SIGINT,
                        signal.signal(signal.SIGINT, signal.default_int_handler))
        world = terrane.World("earth", threads=2)
        for work in (lambda: world.heights(VAST_AREA, step=512), lambda: world.rivers(VAST_AREA),
                     lambda: world.export("vast.npy", (0, 0, 0, 2048, 256, 2048))):
            thread = when_busy(world, lambda: os.kill(os.getpid(), signal.SIGINT))
            self.assertRaises(KeyboardInterrupt, work)
            thread.join()
        self.assertEqual(os.listdir(), [])
        self.assertEqual(world.block((0, 30000, 0)), 0)

    def test_closing_ends_a_call_on_another_thread(self):
        world = terrane.World("earth", threads=2)
        thread = when_busy(world, world.close)
        self.assertRaisesRegex(terrane.ClosedError, "during", world.heights, VAST_AREA, 512)
        thread.join()
        self.assertRaises(terrane.ClosedError, world.block, (0, 0, 0))
        self.assertRaises(terrane.ClosedError, pickle.dumps, world)
        world.close()

    def test_an_exception_in_progress_ends_the_call(self):
        self.assertRaises(ZeroDivisionError, self.world.map, progress=lambda done: 1 / 0)
        self.assertRaisesRegex(terrane.TerraneError, "inside", self.world.map,
                               progress=lambda done: self.world.close())
        self.assertFalse(self.world.closed)


class Processes(Case):
    def test_a_pickle_holds_files_parameters_edits_and_records(self):
        shutil.copy(REPOSITORY / "recipes/models/boulder.vox", "rock.vox")
        Path("rocky.yaml").write_text(RAMP.read_text() + "structures:\n"
                                      "  rock: {model: rock.vox, spacing: 24, colors: {1: lamp}}\n")
        world = terrane.World("rocky.yaml", seed=3, params={"base": 9})
        os.remove("rock.vox")
        os.remove("rocky.yaml")
        world.fill((0, 90, 0, 40, 2, 3), "moss")
        pickle.dumps(world)
        world.fill((32, 90, 0, 8, 2, 3), "air")
        world.set_record((5, 5, 5), b"block")
        world.set_record("name", b"world")
        copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(world))))
        self.assertTrue(copy.features((0, -99, 0, 200, 300, 200)))
        assert_array_equal(copy.blocks(BOX), world.blocks(BOX))
        self.assertEqual((copy.seed, copy.params), (3, {"base": 9}))
        self.assertEqual(copy.block_records(BOX), {(5, 5, 5): b"block"})
        self.assertEqual(copy.named_records(), {"name": b"world"})

    def test_a_spawned_pool_gets_the_world_and_returns_its_errors(self):
        self.world.set((0, 100, 0), "lamp")
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            assert_array_equal(pool.apply(self.world.blocks, [BOX]), self.world.blocks(BOX))
            self.assertRaises(terrane.NotFoundError, pool.apply, self.world.block_id, ["none"])

    @needs_posix
    def test_a_fork_inherits_a_world_whose_workers_are_busy(self):
        world = terrane.World("earth", threads=2)
        world.set((0, 900, 0), "planks")
        with ThreadPoolExecutor(1) as pool:
            busy = pool.submit(world.heights, VAST_AREA, 512)
            when_busy(world, int).join()
            blocks = in_fork(lambda: world.blocks((0, 900, 0, 64, 1, 64)))
            planks = world.block_id("planks")
            world.close()
        self.assertEqual(blocks[0, 0, 0], planks)
        self.assertIsInstance(busy.exception(), terrane.ClosedError)

    @needs_posix
    def test_a_fork_reads_its_parents_file_and_never_writes_it(self):
        with terrane.WorldFile.create("a.terrane", self.world) as file:
            file.set((0, 100, 0), "lamp")
        with terrane.WorldFile("a.terrane", "r+") as file:
            self.assertEqual(in_fork(lambda: file.block((0, 100, 0))), file.block_id("lamp"))
            self.assertIsInstance(in_fork(lambda: file.set((0, 100, 0), 0)), terrane.FileError)
            self.assertIsNone(in_fork(file.close))
            self.assertRaises(terrane.BusyError, terrane.WorldFile, "a.terrane", "r+")
            file.check()
