"""Filters, alerts, file names, refusals, and the library's outside."""

import re
import unittest

from hotspot.case import JvmCase, each_jdk, only, under
from hotspot.jdks import AGENT, COMMAND, MIB
from hotspot.jvm import Jvm, Outcome, java_command, output_of, run, wait_until
from hotspot.recording import Census, Event, Recording, read

OTHERS = "(other classes)"
ITEM_BYTES = 128
NO_ALERTS = "alert-share=off,alert-growth=off,alert-heap=off"


def count_orders(jvm: Jvm, orders: int) -> Census:
    jvm.do("orders", orders)
    jvm.do("gc")
    return jvm.next_census(cause="System.gc()")


def names(census: Census) -> set[str]:
    return {key.name for key in census.counts}


class Filters(JvmCase):
    def filtered(self, options: str) -> Census:
        jvm = self.start("shop.Shop", options)
        jvm.do("invoices", 5)
        census = count_orders(jvm, 100)
        self.assertEqual(census.total.size, sum(count.size for _, count in census.rows))
        self.assertGreater(census.total.objects, 5000, "the total is of the whole heap")
        return census

    def test_include_lists_only_what_it_names(self) -> None:
        census = self.filtered("include=shop.I*:byte[]:java.lang.String:shop.Order[]")
        self.assertEqual(names(census),
                         {"shop/Item", "shop/Invoice", "[B", "java/lang/String", "[Lshop/Order;", OTHERS}
                         | names(census) & {"[Lshop/Invoice;"})
        self.assertEqual((census.of("shop/Item").objects, census.of("shop/Invoice").objects), (100, 5))

    def test_exclude_leaves_the_rest(self) -> None:
        census = self.filtered("exclude=shop.Item:shop.Invoice")
        self.assertEqual({name for name in names(census) if name.startswith("shop/")}, {"shop/Order"})
        self.assertIn("java/lang/String", names(census))
        self.assertEqual(only(count.objects for key, count in census.rows if key.name == OTHERS), 105)

    def test_exclude_wins_over_include(self) -> None:
        census = self.filtered("include=shop.*,exclude=shop.Item")
        self.assertEqual({name for name in names(census) if not name.startswith("[Lshop/")},
                         {"shop/Order", "shop/Invoice", OTHERS})

    def test_a_filter_can_be_changed_while_running(self) -> None:
        jvm = self.start("shop.Shop")
        self.assertNotIn(OTHERS, names(count_orders(jvm, 100)))
        jvm.ctl("set", "include=shop.Item")
        self.assertEqual(names(count_orders(jvm, 100)), {"shop/Item", OTHERS})
        jvm.ctl("set", "include=off")
        self.assertIn("shop/Order", names(count_orders(jvm, 100)))


class Alerts(JvmCase):
    def alerts(self, options: str, *steps: int) -> list[list[Event]]:
        """Those of each census, with so many orders in the heap."""
        jvm = self.start("shop.Shop", f"{NO_ALERTS},{options}")
        censuses = [count_orders(jvm, orders) for orders in steps]
        recording = self.finish(jvm)
        return [recording.of("lucidgc.CensusAlert", gcId=census.id) for census in censuses]

    def assert_alerts(self, alerts: list[list[Event]], kind: str, name: str | None, *when: int) -> Event:
        found = [(index, alert["kind"], alert["objectClass"] and alert["objectClass"][0])
                 for index, some in enumerate(alerts) for alert in some]
        self.assertEqual(found, [(index, kind, name) for index in when])
        return alerts[when[0]][0]

    def test_size_is_raised_once_each_time_that_it_is_passed(self) -> None:
        alerts = self.alerts("alert-size=4m", 30_000, 40_000, 41_000, 100, 40_000)
        self.assertEqual(self.assert_alerts(alerts, "size", "shop/Item", 1, 4)["size"], 40_000 * ITEM_BYTES)

    def test_share_is_of_the_maximum_heap(self) -> None:
        alerts = self.alerts("alert-share=10", 45_000, 60_000, 61_000)
        alert = self.assert_alerts(alerts, "share", "shop/Item", 1)
        self.assertAlmostEqual(alert["share"], 60_000 * ITEM_BYTES / (64 * MIB), places=2)

    def test_growth_needs_so_many_censuses_in_a_row(self) -> None:
        steps = (10_000, 20_000, 5000, 10_000, 20_000, 30_000, 40_000)
        alerts = [[alert for alert in some if alert["objectClass"][0] == "shop/Item"]
                  for some in self.alerts("alert-growth=3", *steps)]
        self.assertEqual(self.assert_alerts(alerts, "growth", "shop/Item", 5)["censuses"], 3)

    def test_heap(self) -> None:
        alerts = self.alerts("alert-heap=25", 100, 130_000, 131_000, 100, 130_000)
        self.assertGreater(self.assert_alerts(alerts, "heap", None, 1, 4)["size"], 130_000 * ITEM_BYTES)

    def test_metaspace(self) -> None:
        jvm = self.start("shop.Shop", f"{NO_ALERTS},alert-metaspace=1g")
        used = int(jvm.do("metaspaceBytes"))
        count_orders(jvm, 1)
        jvm.ctl("set", f"alert-metaspace={used // 2}")
        passed = count_orders(jvm, 1)
        count_orders(jvm, 1)
        alert = only(self.finish(jvm).of("lucidgc.CensusAlert"))
        self.assertEqual((alert["kind"], alert["objectClass"], alert["gcId"], alert["size"]),
                         ("metaspace", None, passed.id, passed.facts["metaspaceUsed"]))

    def test_the_command_is_told_the_facts(self) -> None:
        command = "env > told.new; mv told.new told"
        jvm = self.start("shop.Shop", f'{NO_ALERTS},alert-size=4m,alert-command="{command}"')
        count_orders(jvm, 40_000)
        wait_until((self.folder / "told").exists, "the command")
        told = dict(re.findall(r"(?m)^LUCIDGC_(\w+)=(.*)", (self.folder / "told").read_text()))
        self.assertEqual([told.get(name) for name in ("ALERT", "BYTES", "PID", "JFR")],
                         ["size", str(40_000 * ITEM_BYTES), str(jvm.pid), str(jvm.path)])
        self.assertRegex(told["CLASS"], r"^shop[./]Item\b")

    def test_a_command_that_does_not_end_holds_up_nothing(self) -> None:
        command = "touch started; while [ -e started ]; do sleep 0.1; done"
        jvm = self.start("shop.Shop", f'{NO_ALERTS},alert-size=4m,alert-command="exec >&- 2>&-; {command}"')
        count_orders(jvm, 40_000)
        wait_until((self.folder / "started").exists, "the command")
        self.assertEqual(count_orders(jvm, 7).of("shop/Order").objects, 7)
        self.finish(jvm)


class Starting(JvmCase):
    def attempt(self, options: str) -> Outcome:
        return run([*java_command(self.jdk, self.collector, options), "Driver", "shop.Shop"], self.folder)

    def assert_refused(self, options: str, *words: str) -> None:
        outcome = self.attempt(options)
        self.assertEqual(outcome.status, 1, outcome)
        self.assertNotIn("ready", outcome.output)
        message = only(line for line in outcome.errors.splitlines() if line.startswith("lucidgc: "))
        for word in words:
            self.assertIn(word, message)

    def recorded(self, name: str) -> Recording:
        return read(self.folder / name)

    def test_bad_options_stop_the_start_and_are_named(self) -> None:
        for options, *words in (("colour=red", "colour"), ("policy=gencon", "policy"),
                                ("census=perhaps", "census", "perhaps"),
                                ("census-interval=soon", "census-interval", "soon"),
                                ("census-interval=1ms", "census-interval"),
                                ("alert-share=101", "alert-share"),
                                ("alert-size=2x", "alert-size", "2x"), ("census-method=guess", "jvmti"),
                                ('jfr="unclosed', "quote"), ("jfr-max-size=1g,disk-limit=1g", "disk-limit"),
                                ("jfr=missing/a.jfr", "missing/a.jfr"), ("jfr=.", "jfr")):
            with self.subTest(options):
                self.assert_refused(options, *words)
        self.assertEqual(list(self.folder.iterdir()), [])

    @under(each_jdk())
    def test_without_options_it_is_silent_and_writes_no_file(self) -> None:
        self.assertEqual(self.attempt(""), Outcome(0, "=> ready\n", ""))
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_bad_options_while_running_change_nothing(self) -> None:
        jvm = self.start("shop.Shop")
        outcome = run([COMMAND, "ctl", str(jvm.pid), "set", "include=shop.Item", "alert-share=101"])
        self.assertNotEqual(outcome.status, 0)
        self.assertIn("alert-share", outcome.errors)
        self.assertIn("shop/Order", names(count_orders(jvm, 1)))

    def test_a_name_may_hold_the_process_id_and_awkward_characters(self) -> None:
        self.assertEqual(self.attempt('jfr="a, b=ü %p 100%%.jfr"').status, 0)
        name = only(self.folder.iterdir()).name
        self.assertEqual(name, f"a, b=ü {self.recorded(name).of('lucidgc.Process')[0]['pid']} 100%.jfr")

    def test_an_old_file_is_replaced_but_not_one_that_is_being_written(self) -> None:
        (self.folder / "agent.jfr").write_text("old")
        first, second = self.start("shop.Shop"), self.start("shop.Shop")
        self.assertEqual((first.finish().status, second.finish().status), (0, 0))
        self.assertEqual({path.name: self.recorded(path.name).of("lucidgc.Process")[0]["pid"]
                          for path in self.folder.iterdir()},
                         {"agent.jfr": first.pid, f"agent.{second.pid}.jfr": second.pid})

    def test_the_recording_can_move_to_another_file(self) -> None:
        jvm = self.start("shop.Shop")
        count_orders(jvm, 1)
        jvm.ctl("jfr", "stop")
        jvm.ctl("jfr", "start", "next.jfr")
        jvm.do("orders", 2)
        jvm.ctl("census")
        self.finish(jvm)
        for name, orders in (("agent.jfr", 1), ("next.jfr", 2)):
            self.assertEqual(self.recorded(name).censuses[-1].of("shop/Order").objects, orders)


class Library(unittest.TestCase):
    def test_it_needs_only_libc(self) -> None:
        needed = re.findall(r"\(NEEDED\).*\[(.*)\]", output_of(["readelf", "--dynamic", AGENT]))
        self.assertEqual([name for name in needed if not name.startswith("ld-linux")], ["libc.so.6"])

    def test_it_exports_only_its_entry_points(self) -> None:
        symbols = output_of(["nm", "--dynamic", "--defined-only", "--format=just-symbols", AGENT]).split()
        self.assertEqual(set(symbols) - {"Agent_OnUnload"}, {"Agent_OnLoad", "Agent_OnAttach"})


if __name__ == "__main__":
    unittest.main()
