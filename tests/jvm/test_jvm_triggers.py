"""What starts a census, the switches for that, and the end of the JVM."""

import signal
import time
import unittest
from collections.abc import Callable

from hotspot.case import RECORDING, JvmCase, each_jdk, only, spread, under
from hotspot.jdks import AGENT, JDK, WALKED_COLLECTORS
from hotspot.jvm import Jvm, wait_until
from hotspot.recording import Census, read

# Time for what must not happen to happen. A busy machine can only make such a test miss a fault.
GRACE_S = 0.3


def orders(census: Census) -> int:
    return census.of("shop/Order").objects


def send_quit(jvm: Jvm) -> None:
    dumps = jvm.output.count("Full thread dump")
    jvm.process.send_signal(signal.SIGQUIT)
    wait_until(lambda: jvm.output.count("Full thread dump") > dumps, "the JVM's own thread dump")


def collect(jvm: Jvm) -> None:
    jvm.do("gc")


class Triggers(JvmCase):
    @under(spread())
    def test_each_trigger_counts_the_heap_as_it_is_then(self) -> None:
        jvm = self.start("shop.Shop", flags=["-XX:+DisableExplicitGC"])
        triggers: dict[str, Callable[[Jvm], object]] = {
            "request": lambda jvm: jvm.ctl("census"),
            "signal": send_quit,
            "timer": lambda jvm: jvm.ctl("set", "census-interval=100ms"),
        }
        for count, (trigger, pull) in zip((3000, 2000, 1000), triggers.items()):
            jvm.do("orders", count)
            pull(jvm)
            census = jvm.next_census()
            self.assertEqual((census.facts["trigger"], census.facts["method"], orders(census)),
                             (trigger, "walk", count))
        self.assertEqual(jvm.next_census().facts["trigger"], "timer")

    @under([(JDK, collector) for collector in WALKED_COLLECTORS])
    def test_a_request_outlasts_critical_regions(self) -> None:
        jvm = self.start("shop.Shop")
        jvm.do("compress")
        for count in (2000, 1000):
            jvm.do("orders", count)
            jvm.ctl("census")
            census = jvm.next_census(trigger="request")
            self.assertEqual((census.facts["method"], orders(census)), ("walk", count))

    def test_the_timer_keeps_its_distance(self) -> None:
        jvm = self.start("shop.Shop", "census-interval=300ms")
        times = [jvm.next_census(trigger="timer").facts["startTime"] for _ in range(3)]
        self.assertGreater(times[2] - times[0], 2 * 250 * 10**6)

    def test_nothing_is_counted_unasked(self) -> None:
        jvm = self.start("shop.Shop", flags=["-Xmn8m", "-Xms64m"])
        jvm.do("churn", 50)
        recording = self.finish(jvm)
        self.assertTrue(recording.of("jdk.YoungGarbageCollection"))
        self.assertEqual((recording.censuses, recording.of("jdk.OldGarbageCollection")), ([], []))


class Switches(JvmCase):
    """The heap has 13 orders while a switch is off, and never otherwise."""

    def check_switch(self, off: str, on: str, pull: Callable[[Jvm], None], trigger: str) -> None:
        jvm = self.start("shop.Shop")
        for count in (100, 200):
            jvm.do("orders", count)
            jvm.ctl(*on.split())
            pull(jvm)
            while orders(jvm.next_census(trigger=trigger)) != count:
                pass
            jvm.ctl(*off.split())
            jvm.do("orders", 13)
            pull(jvm)
            time.sleep(GRACE_S)
        self.assertNotIn(13, map(orders, self.finish(jvm).censuses))

    def test_census(self) -> None:
        self.check_switch("off census", "on census", collect, "collection")

    def test_census_in_the_words_for_the_collector(self) -> None:
        self.check_switch("census off", "census on", collect, "collection")

    def test_census_on_signal(self) -> None:
        self.check_switch("off census-on-signal", "on census-on-signal", send_quit, "signal")

    def test_census_interval(self) -> None:
        self.check_switch("set census-interval=off", "set census-interval=50ms", lambda jvm: None, "timer")

    def test_the_agent_as_a_whole(self) -> None:
        def pull_all(jvm: Jvm) -> None:
            send_quit(jvm)
            collect(jvm)

        jvm = self.start("shop.Shop", "agent=off,census-interval=50ms")
        for count in (100, 200):
            jvm.do("orders", 13)
            pull_all(jvm)
            time.sleep(GRACE_S)
            jvm.do("orders", count)
            jvm.ctl("on")
            while orders(jvm.next_census(trigger="timer")) != count:
                pass
            jvm.ctl("off")
        self.assertNotIn(13, map(orders, self.finish(jvm).censuses))

    def test_a_request_is_served_with_the_census_off(self) -> None:
        jvm = self.start("shop.Shop", "census=off")
        jvm.do("orders", 100)
        collect(jvm)
        jvm.ctl("census")
        recording = self.finish(jvm)
        self.assertEqual([(census.facts["trigger"], orders(census)) for census in recording.censuses],
                         [("request", 100)])
        self.assertTrue(recording.of("jdk.GarbageCollection", cause="System.gc()"))


class Lifetime(JvmCase):
    @under(spread(("G1", "Serial", "Parallel")))
    def test_a_census_that_is_pending_at_exit_is_finished(self) -> None:
        jvm = self.start("shop.Shop")
        jvm.do("invoices", 1_000_000)
        jvm.send("gcAndExit", 7)
        self.assertEqual(jvm.finish().status, 7)
        census = read(jvm.path).censuses[-1]
        self.assertEqual(census.facts["cause"], "System.gc()")
        self.assertEqual(census.of("shop/Invoice").objects, 1_000_000)

    def test_the_recording_outlives_a_kill(self) -> None:
        for delay_s in (0, 0.013, 0.057):
            jvm = self.start("shop.Shop", "census-interval=10ms")
            jvm.do("orders", 100)
            while orders(seen := jvm.next_census()) != 100:
                pass
            time.sleep(delay_s)
            jvm.close()
            self.assertIn(seen, read(jvm.path).censuses)

    @under(each_jdk())
    def test_it_can_be_loaded_into_a_running_jvm_after_a_refusal(self) -> None:
        jvm = self.start("shop.Shop", None)
        jvm.do("orders", 1000)
        self.assertNotIn("return code: 0", jvm.jcmd("JVMTI.agent_load", AGENT, '"census=perhaps"'))
        self.assertRegex(jvm.errors, "(?m)^lucidgc: .*perhaps")
        self.assertIn("return code: 0", jvm.jcmd("JVMTI.agent_load", AGENT, f'"jfr={RECORDING}"'))
        collect(jvm)
        census = only(self.finish(jvm).censuses)
        self.assertEqual((census.facts["method"], orders(census)), ("walk", 1000))


if __name__ == "__main__":
    unittest.main()
