"""ctl, ps, stat and metrics on a JVM."""

import unittest
from pathlib import Path

from agent_recordings import FAILED, USAGE
from hotspot.case import only
from hotspot.jdks import COMMAND
from shop_case import AWKWARD, ShopCase


class Watching(ShopCase):
    def test_set_on_and_off_change_only_what_they_name(self) -> None:
        jvm = self.shop("env", "--chdir=/", COMMAND, "jvm", "--alert-size=1m", "--", *self.java())
        before = self.config(jvm)
        (self.folder / AWKWARD).mkdir()
        jvm.ctl("set", f"incidents={AWKWARD}", "alert-command=echo a, b", "census-interval=10 min")
        jvm.ctl("off", "sites", "on-oom", "resources", "alert-size")
        jvm.ctl("on", "resources")
        self.assertEqual(dict(self.config(jvm).items() - before.items()), {
            "incidents": str(self.folder / AWKWARD), "alert-command": "echo a, b", "census-interval": "600s",
            "sites": "off", "on-oom": "off", "alert-size": "off"})
        for word in ("off", "on"):
            jvm.ctl(word)
            self.assertEqual(self.config(jvm)["agent"], word)

    def test_an_incident_on_request_gives_an_archive_that_top_reads(self) -> None:
        jvm = self.shop(COMMAND, "jvm", *self.java())
        jvm.do(50)
        reply = jvm.ctl("incident")
        archive = only(self.folder.glob("*.tar"))
        self.assertTrue(reply.endswith(f"{archive}\n"), reply)
        self.assertEqual(self.orders(archive), 50)

    def test_wrong_options_are_refused_before_the_process_is_looked_for(self) -> None:
        for words, message in [(["set"], "needs an option"), (["set", "site=on"], "try sites"),
                               (["set", "alert-heap", "5"], "as one word"),
                               (["set", "sites=maybe"], "neither"),
                               (["on", "alert-heap"], "is not a switch"), (["incident", "now"], "too many"),
                               (["set", f"include={'x' * 3000}", f"exclude={'x' * 3000}"], "in parts")]:
            self.assert_refuses(self.attempt("ctl", 2147483647, *words), USAGE, message)

    def test_the_collector_is_not_sent_a_jvms_commands_nor_shown_with_its_figures(self) -> None:
        other = self.shop(COMMAND, "run", "--", "guile", "-c",
                          '(display "=> ready\n") (force-output) (read-char)')
        for words in (["incident"], ["set", "sites=on"], ["off"]):
            self.assert_refuses(self.attempt("ctl", other.pid, *words), FAILED, "is for a JVM")
        self.assertNotIn("metaspace", self.output("stat", other.pid, "--json")
                         + self.output("metrics", other.pid))

    def test_figures_are_those_that_a_jvm_has(self) -> None:
        jvm = self.shop(COMMAND, "jvm", *self.java())
        jvm.ctl("census")
        figures = self.json("stat", jvm.pid)
        self.assertEqual([figures[key] for key in ("door", "policy", "censuses", "discarded_censuses",
                                                   "incidents", "promoted_bytes", "softmx_bytes")],
                         ["jvm", "G1", 1, 0, 0, None, None])
        self.assertGreater(figures["metaspace"]["used_bytes"], 0)
        self.assertIsNone(figures["metaspace"]["max_bytes"])
        self.assertRegex(self.output("stat", jvm.pid), r" metaspace .* censuses\n.* 1\n")
        self.assertRegex(self.output("ps"), rf"\n *{jvm.pid} +\S+ +jvm +G1 .*{Path(self.jdk.java).name}")
        metrics = self.output("metrics", jvm.pid)
        self.assertIn("\nlucidgc_censuses_total 1\n", metrics)
        self.assertRegex(metrics, r"\nlucidgc_metaspace_used_bytes [1-9]")
        self.assertNotRegex(metrics, "promoted|softmx|cpu_seconds|metaspace_max")


if __name__ == "__main__":
    unittest.main()
