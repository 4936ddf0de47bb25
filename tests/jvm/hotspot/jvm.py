"""A JVM that a test drives by lines on its standard input, and the tools that are pointed at it."""

import contextlib
import queue
import re
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from .jdks import AGENT, CLASSES, COLLECTOR_FLAGS, COMMAND, ENVIRONMENT, PATIENCE_S, QUICK_START, Jdk
from .recording import COUNTS, EVERYTHING, Census, Recording, read_growing

Words = Sequence[str | Path]
Found = TypeVar("Found")

# It may fall in the middle of a line of the JVM's own.
ANSWER = re.compile(r"=> (.*)\n")
SMALL_AND_QUICK = ("-Xmx64m", "-XX:TieredStopAtLevel=1")

# A shell's background job ignores it. JVMs would inherit that, and -Xcheck:jni would warn of it.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Outcome(NamedTuple):
    status: int
    output: str
    errors: str


def run(command: Words, folder: Path | None = None) -> Outcome:
    result = subprocess.run(command, cwd=folder, env=ENVIRONMENT, stdin=subprocess.DEVNULL, check=False,
                            capture_output=True, encoding="utf-8", errors="replace", timeout=PATIENCE_S)
    return Outcome(result.returncode, result.stdout, result.stderr)


def output_of(command: Words, folder: Path | None = None) -> str:
    outcome = run(command, folder)
    assert outcome.status == 0, f"{command}: {outcome}"
    return outcome.output


def wait_until(look: Callable[[], Found | None], what: str) -> Found:
    """Returns the first true value."""
    deadline = time.monotonic() + PATIENCE_S
    pause_s = 0.01
    while not (found := look()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(pause_s)
        pause_s = min(pause_s * 1.5, 0.5)
    return found


def java_command(jdk: Jdk, collector: str, options: str | None, flags: Sequence[str] = ()) -> list[str]:
    """Up to the main class. Without the agent if `options` is None. The flags override the defaults."""
    agent = [] if options is None else [f"-agentpath:{AGENT}={options}".rstrip("=")]
    return [str(jdk.java), *SMALL_AND_QUICK, *COLLECTOR_FLAGS[collector], *flags, *agent, "-cp", str(CLASSES)]


class Jvm:
    """`path` is the recording that it is expected to write."""

    def __init__(self, jdk: Jdk, command: Words, folder: Path, path: Path, **variables: str) -> None:
        self.jdk, self.folder, self.path = jdk, folder, path
        self.error_file = tempfile.NamedTemporaryFile("ab")
        self.process = subprocess.Popen(command, cwd=folder, env={**ENVIRONMENT, **variables},
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.error_file,
                                        encoding="utf-8", errors="replace")
        self.pid = self.process.pid
        self.lines: list[str] = []
        self.answers: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self.listener = threading.Thread(target=self.listen, daemon=True)
        self.listener.start()
        self.censuses_seen = 0

    def listen(self) -> None:
        assert self.process.stdout
        for line in self.process.stdout:
            if answer := ANSWER.search(line):
                self.answers.put(answer[1])
            else:
                self.lines.append(line)
        self.answers.put(None)

    @property
    def output(self) -> str:
        """So far, without the answers."""
        return "".join(self.lines)

    @property
    def errors(self) -> str:
        return Path(self.error_file.name).read_text(errors="replace")

    def send(self, *words: object) -> None:
        print(*words, file=self.process.stdin, flush=True)

    def answer(self, patience_s: float = PATIENCE_S) -> str:
        try:
            answer = self.answers.get(timeout=patience_s)
        except queue.Empty:
            raise AssertionError(f"the JVM does not answer: {self.output[-500:]} {self.errors}") from None
        assert answer is not None, f"the JVM ended without an answer: {self.finish()}"
        return answer

    def do(self, *words: object) -> str:
        """Calls a static method of the program, as programs/Driver.java describes."""
        self.send(*words)
        return self.answer()

    def ctl(self, *words: str | Path) -> str:
        return output_of([COMMAND, "ctl", str(self.pid), *words], self.folder)

    def jcmd(self, *words: str | Path) -> str:
        quick = (f"-J{flag}" for flag in QUICK_START)
        return output_of([self.jdk.home / "bin/jcmd", *quick, str(self.pid), *words], self.folder)

    def wait_for(self, look: Callable[[Recording], Found | None], what: str,
                 pattern: str = EVERYTHING) -> Found:
        """Reads the growing recording until `look` finds something in it."""
        def look_again() -> Found | None:
            has_ended = self.process.poll() is not None
            found = look(read_growing(self.path, pattern)) if self.path.exists() else None
            assert found or not has_ended, f"the JVM ended without {what}: {self.finish()}"
            return found
        return wait_until(look_again, what)

    def recording(self, pattern: str = EVERYTHING) -> Recording:
        return self.wait_for(lambda recording: recording, "a readable recording", pattern)

    def next_census(self, **facts: object) -> Census:
        """The first with these facts after the one that this returned before."""
        def look(recording: Recording) -> Census | None:
            for census in recording.censuses[self.censuses_seen:]:
                self.censuses_seen += 1
                if all(census.facts[key] == value for key, value in facts.items()):
                    return census
            return None
        return self.wait_for(look, f"a census with {facts}", COUNTS)

    def finish(self) -> Outcome:
        """Ends its input, and waits for it to exit."""
        assert self.process.stdin
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.close()
        status = self.process.wait(PATIENCE_S)
        self.listener.join(PATIENCE_S)
        return Outcome(status, self.output, self.errors)

    def close(self) -> None:
        assert self.process.stdout
        if not self.error_file.closed:
            self.process.kill()
            self.finish()
            self.process.stdout.close()
            self.error_file.close()
