"""Heap dumps, and references between types."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import unittest
from collections import Counter
from operator import attrgetter, itemgetter
from pathlib import Path

from dump_case import Dump, DumpCase

HERE = Path(__file__).parent
COLOURS = ["Red", "Green", "Blue"]
COUNT = 5000


def successors(number: int) -> list[tuple[int, int]]:
    """Of a node of the subject's graph: the word that holds the reference, and the node that it leads to."""
    return [(word, target) for word, target in
            enumerate([2 * number + 1, 2 * number + 2, (7 * number + 3) % COUNT], 1) if target < COUNT]


class Graph(DumpCase):
    def check_graph(self, dump: Dump, door: str) -> None:
        [root] = dump.named("known_graph")
        [(_, _, first)] = root.edges
        labels = ["", "left", "right", "other"] if door == "precise" else range(4)
        nodes = {0: first}
        for number in range(COUNT):
            node = nodes[number]
            self.assertEqual((node.name, node.size), (COLOURS[number % 3], 32 if door == "precise" else 48))
            self.assertEqual([label for _, label, _ in node.edges],
                             [labels[word] for word, _ in successors(number)])
            for (_, target), (_, _, found) in zip(successors(number), node.edges):
                self.assertIs(nodes.setdefault(target, found), found)
        self.assertEqual(sum(len(dump.named(colour)) for colour in COLOURS), COUNT)
        self.assertEqual(len(set(nodes.values())), COUNT)
        self.assertLess(len(dump.named("Garbage")), 20)
        self.assertEqual(len(dump.paths()), len(dump.nodes) - 2)

    def test_a_dump_is_the_graph_on_request_after_cycles_and_at_exit(self) -> None:
        for door, policy in self.setups():
            self.run_steps(door, f"{policy},verify,dump=exit",
                           f"worker graph={COUNT} dump=before collect dump=after")
            for name in "before", "after", "exit":
                self.check_graph(self.read(name), door)

    def test_ctl_dumps_a_running_program(self) -> None:
        for door, policy in self.setups():
            with subprocess.Popen([self.subject(door), "worker", f"graph={COUNT}", "wait"], cwd=self.folder,
                                  stdin=subprocess.DEVNULL,
                                  env={**os.environ, "LUCIDGC_OPTIONS": policy}) as subject:
                try:
                    while subject.poll() is None and "ready" not in self.files():
                        time.sleep(0.01)
                    self.run_program([os.environ["LUCIDGC"], "ctl", str(subject.pid), "dump", "d"])
                finally:
                    (self.folder / "done").touch()
            self.assertEqual(subject.returncode, 0)
            self.check_graph(self.read("d"), door)

    def test_an_array_wider_than_the_walks_stack_is_followed(self) -> None:
        for door, options in ("boehm", ""), ("precise", "off-heap-from=1m"):
            self.run_steps(door, options, "wide=140000 dump=d")
            dump = self.read("d")
            self.assertEqual(len(dump.named("Planted")), 140000)
            first = 1 if door == "boehm" else 0
            self.assertEqual([label for _, label, _ in dump.named("Table")[0].edges],
                             list(range(first, first + 140000)))


class Roots(DumpCase):
    def check_paths(self, dump: Dump, expected: list[str]) -> None:
        sure = dump.paths(guesses=False)
        paths = {**dump.paths(), **sure}
        found = [re.sub(r"thread \d+", "thread N", re.sub("0x[0-9a-f]+", "ADDRESS", paths[node]))
                 for node in dump.named("Planted")]
        self.assertCountEqual(found, [f"{path}-> Planted" for path in expected])
        self.assertEqual([sure[node] for node in dump.named("Garbage") if node in sure], [])

    def test_boehms_roots_have_names_and_only_what_retains_is_followed(self) -> None:
        self.run_steps("boehm", "", "plant dump=d intact")
        self.check_paths(self.read("d"), [
            "(Globals) plain_array -1",
            "(Globals) plain_array -?interior pointer",
            "(Globals) plain_array -3-> Red -1",
            "(Globals) plain_array -4-> Green -0",
            "(Registered ranges) 8 bytes at ADDRESS -0",
            "(Root callbacks) GC_push_other_roots -0",
            "(Root callbacks) GC_push_other_roots -2",
            "(Stacks) stacks that the program pushes -?stack word",
            "(Thread-local variables) thread N (dump_boehm) -0",
            "(Uncollectable objects) objects that have not been freed -0",
            "(Finalizers) data of finalizers, and objects whose finalizer is due -0",
            "(Finalizers) unreachable objects that have a finalizer -0"])
        self.assertEqual([label for _, label, _ in self.read("d").named("plain_array")[0].edges],
                         [1, "?interior pointer", 3, 4, 5])

    def test_precise_roots_have_names_and_only_what_retains_is_followed(self) -> None:
        self.run_steps("precise", "verify", "plant dump=d collect")
        dump = self.read("d")
        self.check_paths(dump, [
            "(Handles) handles -0",
            "(Pins) pinned objects -0",
            "(Root callbacks) interpreter -0",
            "(Registered ranges) foreign -?interior pointer",
            "(Finalizers) unreachable objects that will be queued -0",
            '(Registered ranges) weak "ones"\n\ufffd -1-> soft reference -target',
            "(Registered ranges) leak_list -0-> Red -its value in an ephemeron-> Green "
            "-its value in an ephemeron",
            "(Registered ranges) known_graph -0-> Map -[2].value",
            "(Registered ranges) known_graph -0-> Map -its type's loader",
            "(Registered ranges) known_graph -0-> Map -[0].key-> continuation -0"])
        self.assertEqual(dump.named("Garbage"), [])
        self.assertEqual([(kind, target.name) for node in dump.named("weak reference")
                          for kind, _, target in node.edges], [("weak", "Red")])

    def test_a_thread_is_named_and_only_a_conservative_stack_is_a_guess(self) -> None:
        for door, policy in self.setups():
            self.run_steps(door, policy, "worker dump=d")
            dump = self.read("d")
            self.assertRegex(dump.paths()[dump.named("Planted")[0]],
                             r"^\(Stacks\) thread \d+ \(worker\) -\?stack word" if door == "boehm" else
                             r"^\(Frames\) thread \d+ \(worker\) -0")

    def test_a_small_fiber_can_dump_and_the_words_of_its_stack_are_guesses(self) -> None:
        self.run_steps("boehm", "", "fiber")
        [stack] = self.read("running").named("Table")
        self.assertLessEqual({"Red", "Planted"}, {target.name for _, _, target in stack.edges})
        self.assertEqual({label for _, label, _ in stack.edges}, {"?stack word"})

    def test_a_stripped_programs_global_is_its_name_and_offset(self) -> None:
        self.run_program(["strip", "-o", "bare", self.subject("boehm")])
        symbols = self.run_program(["nm", self.subject("boehm")]).stdout
        [offset] = re.findall(r"(\w+) \w known_graph", symbols)
        self.run_program(["./bare", "graph=10", "dump=d"])
        self.assertEqual(self.read("d").named(f"bare+{int(offset, 16):#x}")[0].edges[0][2].name, "Red")


class Files(DumpCase):
    def test_a_dump_is_private_even_over_a_public_file_and_has_no_contents(self) -> None:
        for name in "asked", "exit":
            (self.folder / name).touch()
            (self.folder / name).chmod(0o666)
        (self.folder / "link").symlink_to("asked")
        self.run_steps("boehm", "dump=exit", "graph=100 dump=link dump=new")
        self.assertEqual(self.files(), ["asked", "exit", "link", "new"])
        for name in "asked", "exit", "new":
            self.assertEqual((self.folder / name).stat().st_mode & 0o777, 0o600)
            self.assertEqual(len(self.read(name).named("Green")), 33)
            self.assertNotRegex((self.folder / name).read_text(), r"(?i)5ec2e7|\d{12}")

    def test_a_dump_that_fails_leaves_the_earlier_one(self) -> None:
        self.run_steps("boehm", "", "dump=d")
        before = (self.folder / "d").read_bytes()
        result = self.run_program(["prlimit", "--fsize=20000", self.subject("boehm"), "graph=5000", "dump=d"],
                                  status=1)
        self.assertIn('cannot write the dump "d": File too large', result.stderr)
        self.assertEqual(((self.folder / "d").read_bytes(), self.files()), (before, ["d"]))

    def test_the_processes_of_a_run_have_a_dump_each(self) -> None:
        script = '"$0" graph=30; "$0" graph=60'
        self.run_program([os.environ["LUCIDGC"], "run", "--dump", "d", "--", "sh", "-c", script,
                          self.subject("precise")])
        self.assertEqual([len(self.read(name).named("Green")) for name in self.files()], [10, 20])

    def test_a_refusal_names_its_cause(self) -> None:
        os.mkfifo(self.folder / "pipe")
        for name, cause in (("pipe", "regular file"), ("-", "regular file"), ("none/d", "No such file"),
                            (".", "Is a directory"), ("", "needs a file name")):
            self.assertIn(cause, self.run_steps("precise", "", f"dump={name}", 1).stderr)
        self.assertIn("from a hook", self.run_steps("precise", "max-heap=4m", "dump-in-hook fill").stderr)

    def test_exit_does_not_trust_frames_or_wait_for_ever(self) -> None:
        self.run_steps("precise", "dump=d", "graph=100 dead-frame")
        self.assertEqual(len(self.read("d").named("Green")), 33)
        self.assertIn("has not reached a safepoint",
                      self.run_steps("precise", "dump=d", "deaf-worker").stderr)


class Shortage(DumpCase):
    def test_the_dump_comes_before_a_hook_can_exit(self) -> None:
        for door, policy in self.setups():
            self.run_steps(door, f"{policy},max-heap=2m,dump=d", "exit-in-hook fill")
            dump = self.read("d")
            self.assertGreater(len(dump.named("Red")), 10000)
            self.assertEqual(dump.named("leak_list")[0].edges[0][2].name, "Red")

    def test_each_episode_has_one_dump_and_exit_another(self) -> None:
        for door in "boehm", "precise":
            self.run_steps(door, f"max-heap=2m,dump={door}.heapsnapshot", "fill fill drop collect fill drop")
            names = [f"{door}{number}.heapsnapshot" for number in ("", "-2", "-3")]
            self.assertCountEqual([name for name in self.files() if door in name], names)
            self.assertEqual([len(self.read(name).named("Red")) > 10000 for name in names],
                             [True, True, False])

    def test_a_dump_without_memory_is_a_warning(self) -> None:
        result = self.run_program(["prlimit", "--as=100000000", self.subject("boehm"), "hoard", "fill"],
                                  "dump=d")
        self.assertIn("there is no memory for its index", result.stderr)

    def test_episodes_cannot_fill_the_disk(self) -> None:
        self.run_steps("boehm", "max-heap=2m,dump=d", "fill drop collect " * 7)
        self.assertEqual(self.files(), ["d", "d-2", "d-3", "d-4", "d-5"])


class References(DumpCase):
    def test_the_counts_are_the_graphs_with_the_most_first(self) -> None:
        expected = Counter((COLOURS[number % 3], COLOURS[target % 3])
                           for number in range(COUNT) for _, target in successors(number))
        for door, options in (("boehm", "gc-threads=1"), ("boehm", "gc-threads=3"),
                              ("precise", "policy=gencon"), ("precise", "policy=optthruput,compact=always")):
            lines = self.run_steps(door, f"{options},verify",
                                   f"graph={COUNT} references collect").stdout.splitlines()
            rows = [(source, target, int(count))
                    for source, target, count in (line.split("\t") for line in lines)]
            self.assertEqual({(source, target): count for source, target, count in rows}, expected)
            self.assertEqual(rows, sorted(rows, key=itemgetter(2), reverse=True))

    def test_layouts_and_procedures_count_and_weak_references_do_not(self) -> None:
        self.assertCountEqual(self.run_steps("boehm", "", "plant references").stdout.splitlines(),
                              ["Red\tPlanted\t1", "Green\tPlanted\t1"])
        self.assertCountEqual(self.run_steps("precise", "", "plant references").stdout.splitlines(), [
            "Map\tPlanted\t1", "Map\tcontinuation\t1", "continuation\tPlanted\t1",
            "soft reference\tPlanted\t1", "ephemeron\tGreen\t1", "ephemeron\tPlanted\t1"])


class Programs(DumpCase):
    def test_a_leak_in_cpp_lies_behind_its_global(self) -> None:
        self.run_program(["g++", "-o", "leak", HERE / "leak.cpp", "-lgc"])
        self.run_program(["./leak"], "dump=d")
        dump = self.read("d")
        paths = dump.paths(guesses=False)
        self.assertEqual(len(dump.named("shop::Order")), 1000)
        for node in dump.named("shop::Order"):
            self.assertRegex(paths[node], r"^\(Globals\) shop::Archive::newest -value-> shop::Order")

    def test_guile_shows_its_pairs(self) -> None:
        self.run_program(["guile", "-c", "(define kept (iota 50000))"], "dump=d")
        dump = self.read("d")
        self.assertGreater(sum("pair" in node.name for node in dump.paths(guesses=False)), 50000)


class Crystal(DumpCase):
    def test_a_fibers_stack_is_a_guess(self) -> None:
        (self.folder / "fiber.cr").write_text(
            "spawn { kept = Array(Int64).new(100_000); sleep; puts kept }\nFiber.yield\n")
        self.run_program(["crystal", "build", "--no-debug", "fiber.cr"], CRYSTAL_CACHE_DIR=str(self.folder))
        self.run_program(["./fiber"], "dump=d")
        dump = self.read("d")
        largest = max(dump.nodes, key=attrgetter("size"))
        self.assertRegex(dump.paths()[largest], r"^\(Stacks\) .*\?stack word")


class Readers(DumpCase):
    def test_memlab_and_devtools_find_what_the_root_retains(self) -> None:
        self.run_steps("precise", "", f"plant graph={COUNT} dump=precise.heapsnapshot")
        self.run_steps("boehm", "", f"plant graph={COUNT} dump=boehm.heapsnapshot")
        self.run_program(["guile", "-c", "1"], "dump=guile.heapsnapshot")
        for name in self.files():
            output = self.run_program(["node", HERE / "retained.js", name, "(GC roots)"],
                                      NODE_PATH=os.environ["LUCIDGC_TEST_NODE_MODULES"]).stdout
            nodes = self.read(name).nodes
            self.assertEqual(json.loads(output.splitlines()[-1]),
                             2 * [{"nodes": len(nodes), "retained": sum(node.size for node in nodes)}])


if __name__ == "__main__":
    if "Readers" in sys.argv and not os.environ.get("LUCIDGC_TEST_NODE_MODULES"):
        print("skipped: LUCIDGC_TEST_NODE_MODULES does not name a folder with the npm readers")
        sys.exit(77)
    if "Crystal" in sys.argv and not shutil.which("crystal"):
        print("skipped: there is no crystal on PATH")
        sys.exit(77)
    unittest.main()
