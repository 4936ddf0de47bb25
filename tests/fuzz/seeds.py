"""Makes each harness's seeds with the writers of the build in BUILD_DIRECTORY and of the other tests."""

import contextlib
import io
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path += [str(HERE.parent / suite) for suite in ("cli", "reading", "top", "why")]

from command_case import BUILD, COMPILER, SOURCE  # noqa: E402
from jfr_builder import MB  # noqa: E402
from top_case import Recorder  # noqa: E402
from why_case import random_graph  # noqa: E402

SUBJECT = BUILD / "tests/fuzz/fuzz_subject"
JAVA = ["java", "-Xmx16m", "-XX:TieredStopAtLevel=1", "-cp", str(BUILD / "tests/jvm/classes")]
PAGE_HEAD_BYTES = 1624  # up to the spare ones of struct live_page
DRIVEN = ["Driver", "shop.Failures"]
RECORDER = "max-heap=8m census census-references sites sample-interval=256k alert-growth=3 alert-share=5"

OPTIONS = [
    "policy=gencon,max-heap=2g;initial-heap: 1.5 GB verify poison off log 'a b''s.%pid.log' gc-threads 4",
    "-Xmx512m -Xgcpolicy:metronome -Xgc:targetPauseTime=3 -XX:NewRatio=2 -Xnoloa -verbose:gc",
    "-Xverbosegclog:gc.%seq.%%.xml,5,100 -Xtgc:file=- census-interval=1.5 hours jfr-max-size=1MiB",
    '"jfr=off,include=com.shop.*:byte[],census-method=jvmti,alert-size=off,resource-interval=250ms"',
    "GC_MARKERS=2\nGC_MAXIMUM_HEAP_SIZE=1G\nGC_INITIAL_HEAP_SIZE=64m\nGC_LOG_FILE=log\nGC_FULL_FREQUENCY=3",
    "GC_NPROCS=2\nGC_FREE_SPACE_DIVISOR=4\nGC_UNMAP_THRESHOLD=0\nGC_PAUSE_TIME_TARGET=5\nGC_DONT_GC=1",
    "log=" + "a" * 4080 + "%pid.%seq",
]


def run(*command: str | Path, folder: Path, text: str = "", **settings: str) -> str:
    return subprocess.run(command, cwd=folder, env={"PATH": os.environ["PATH"], **settings}, input=text,
                          stdout=subprocess.PIPE, text=True, check=True, timeout=600).stdout


def option_words() -> list[str]:
    """Every key, choice, unit, spelling and variable, from the tables themselves."""
    tables = ["options/table.c", "options/agent/table.c", "options/size.c", "options/duration.c",
              "boehm/environment.c"]
    text = "".join((SOURCE / "src" / table).read_text() for table in tables)
    return sorted(set(re.findall(r'"([-\w:=]+)"', text)))


def record(scratch: Path, policy: str = "gencon") -> tuple[Path, Path]:
    """A real recording, and a dump of the same process."""
    recording, dump = scratch / f"{policy}.jfr", scratch / f"{policy}.heapsnapshot"
    if not recording.exists():
        run(SUBJECT, dump, folder=scratch, LUCIDGC_OPTIONS=f"{RECORDER} policy={policy} jfr={recording.name}")
    return recording, dump


def archive(recording: bytes) -> bytes:
    member = tarfile.TarInfo("recording.jfr")
    member.size = len(recording)
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w", format=tarfile.USTAR_FORMAT) as tar:
        tar.addfile(member, io.BytesIO(recording))
    return out.getvalue()


def built_recording(pid: int) -> bytes:
    """Its metadata is a fraction of a real one's, so it is read several times as fast."""
    builder = Recorder()
    events = builder.cycles(range(1, 7), allocated=MB)
    events += builder.censuses({"session": MB * count, "[Lshop/Item;": MB} for count in range(1, 7))
    events += [builder.sample(["malloc", "main"], MB), builder.live(1, ["open", "main"], MB)]
    return builder.own(events, pid)


def variables(scratch: Path) -> dict[str, str]:
    """The environment of a harness."""
    (scratch / "leak.jfr").write_bytes(built_recording(7))
    return {"TMPDIR": str(scratch), "FUZZ_RECORDING": str(scratch / "leak.jfr")}


def agent_recording(scratch: Path, failure: str, options: str) -> bytes:
    """That of an incident archive."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    options += ",sample-interval=2m,alert-share=10,resource-interval=100ms"
    run(*JAVA, "-XX:+UseSerialGC", "-XX:MaxMetaspaceSize=8m",
        f"-agentpath:{BUILD}/lib/liblucidgc-jvm.so={options}", *DRIVEN, folder=folder, text=f"{failure}\n")
    with tarfile.open(next(folder.glob("*.tar"))) as incident:
        member = incident.extractfile("recording.jfr")
        assert member
        return member.read()


def hotspot_recording(scratch: Path) -> bytes:
    events = """JVMInformation GCConfiguration GCHeapConfiguration GarbageCollection GCHeapSummary
        GCPhasePause GCPhasePauseLevel2 GCPhaseConcurrent GCCPUTime YoungGarbageCollection
        ObjectCountAfterGC""".split()
    settings = "".join(f",+jdk.{event}#enabled=true" for event in events)
    run(*JAVA, f"-XX:StartFlightRecording:filename=own.jfr,settings=none{settings}", *DRIVEN, folder=scratch,
        text="askTooMuch\n")
    return (scratch / "own.jfr").read_bytes()


def other_recordings(scratch: Path) -> list[bytes]:
    """The last has more censuses than are kept."""
    builder = Recorder()
    return [agent_recording(scratch, "leakOnStack", "include=shop.*:byte[]"),
            agent_recording(scratch, "leakOnStack", "include=shop.*:*List:*Object[],census-method=jvmti"),
            agent_recording(scratch, "leakClasses", "include=shop.*"), hotspot_recording(scratch),
            builder.own(builder.censuses({"session": MB * count} for count in range(300)))]


def options(scratch: Path) -> list[bytes]:
    return [text.encode() for text in OPTIONS]


def recordings(scratch: Path) -> list[bytes]:
    own = [record(scratch, policy)[0].read_bytes() for policy in ("gencon", "metronome")]
    return [*own, built_recording(7), built_recording(7) + built_recording(8), archive(built_recording(7))]


def dumps(scratch: Path) -> list[bytes]:
    graphs = [random_graph(seed, 10 * seed, 3) for seed in (1, 2, 6)]
    texts = [json.dumps(graph.document(), separators=(",", ":")) for graph in graphs]
    return [record(scratch)[1].read_bytes(), *(text.replace("T0", "session").encode() for text in texts)]


def commands(scratch: Path) -> list[bytes]:
    def order(code: int, number: int = 0, text: bytes = b"") -> bytes:
        return struct.pack("<BBBQH", 1, code, 0, number, len(text)) + text

    return [order(1) + order(2, 4 * MB) + order(3), order(6, 0, b"/heap.%p.heapsnapshot") + order(9),
            order(4, MB, b"/a.jfr") + order(7, 1) + order(8, 1) + order(5) + order(4, 0, b"a.jfr"),
            order(3) + order(6, 0, b"./" * 2000 + b"%p"), order(3) + order(4, 0, b"/" * 4096 + b"%p")]


def page_of(process_id: int) -> Path:
    for link in Path(f"/proc/{process_id}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            if os.readlink(link).startswith("/memfd:lucidgc "):
                return link
    raise AssertionError(f"process {process_id} has no live page")


def pages(scratch: Path) -> list[bytes]:
    """A real page, as it is and as a JVM's, with and without an answer."""
    with subprocess.Popen([SUBJECT, scratch / "waiting.heapsnapshot", "wait"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, env={"LUCIDGC_OPTIONS": "max-heap=8m"}) as subject:
        assert subject.stdout and subject.stdout.readline()
        page = page_of(subject.pid).read_bytes()[:PAGE_HEAD_BYTES]
    answers = [b"", b"\3policy=gencon\nmax-heap=8m\n", b"\0033 holds the census", b"\4it is not recording"]
    return [start + answer for start in (page, page.replace(b"precise\0", b"jvm\0\0\0\0\0"))
            for answer in answers]


def as_if_loaded(library: bytes) -> bytes:
    """Makes the dynamic section read-only, since the harness relocates nothing."""
    data = bytearray(library)
    for header in range(64, 64 + 56 * data[56], 56):
        if struct.unpack_from("<I", data, header) == (2,):
            data[header + 4] &= ~2
    return bytes(data)


def library(scratch: Path, compiler: str, *flags: str) -> bytes:
    run(compiler, "-O2", "-shared", "-fPIC", "-nostdlib", *flags, HERE / "library.c", "-o", "library.so",
        "-Wl,-e,begin,--build-id,--eh-frame-hdr,-z,noseparate-code,-z,norelro,-z,max-page-size=16",
        "-Wl,-z,common-page-size=16", folder=scratch)
    run("objcopy", "--add-gnu-debuglink=library.so", "library.so", "linked.so", folder=scratch)
    return as_if_loaded((scratch / "linked.so").read_bytes())


def libraries(scratch: Path) -> list[bytes]:
    return [library(scratch, COMPILER, "-gdwarf-5"), library(scratch, COMPILER, "-gdwarf-4")]


def other_libraries(scratch: Path) -> list[bytes]:
    return [library(scratch, "clang", "-gdwarf-5", "-ffunction-sections", "-Wl,--hash-style=sysv"),
            library(scratch, "clang", "-gdwarf-5", "-gdwarf64"), library(scratch, "clang", "-gdwarf-2")]


def names(scratch: Path) -> list[bytes]:
    """The test of the demangler has the rare forms."""
    text = (HERE.parent / "stacks/test_demangling.py").read_text()
    return [name.encode() for name in text.split('RARER_NAMES = """')[1].split('"""')[0].split()]


Maker = Callable[[Path], list[bytes]]
SEEDS: dict[str, Maker] = {"options": options, "recording": recordings, "dump": dumps, "commands": commands,
                           "page": pages, "elf": libraries, "names": names}
# These take too long for a test, or need Clang.
COSTLY_SEEDS: dict[str, Maker] = {"recording": other_recordings, "elf": other_libraries}


def write(seeds: list[bytes], folder: Path) -> list[Path]:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    paths = [folder / str(number) for number in range(len(seeds))]
    for path, seed in zip(paths, seeds):
        path.write_bytes(seed)
    return paths
