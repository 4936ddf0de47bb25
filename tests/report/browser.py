"""Drives headless Chromium through its debugging pipe.

As a script, it takes a picture of a whole page: browser.py PAGE.html WIDTH OUT.png
"""

import base64
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

CHROMIUM = shutil.which(os.environ.get("LUCIDGC_TEST_CHROMIUM", "chromium"))
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--remote-debugging-pipe",
         "--hide-scrollbars", "--host-resolver-rules=MAP * ~NOTFOUND"]
# Chromium takes the pipe as descriptors 3 and 4.
WITH_PIPE = ["sh", "-c", 'exec "$@" 3<&0 4<&0 </dev/null', "sh"]
PATIENCE_SECONDS = 120


class Browser:
    def __init__(self) -> None:
        assert CHROMIUM
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.pipe, theirs = socket.socketpair()
        self.pipe.settimeout(PATIENCE_SECONDS)
        flags = [*FLAGS, f"--user-data-dir={self.profile.name}", *["--no-sandbox"] * (os.geteuid() == 0)]
        with theirs:
            self.process = subprocess.Popen([*WITH_PIPE, CHROMIUM, *flags], stdin=theirs.fileno(),
                                            stderr=subprocess.DEVNULL)
        self.unread = b""
        self.events: list[dict[str, Any]] = []
        self.last_id = 0
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        self.pipe.close()
        self.process.wait(PATIENCE_SECONDS)
        self.profile.cleanup()

    def receive(self) -> dict[str, Any]:
        while b"\0" not in self.unread:
            more = self.pipe.recv(2**20)
            assert more, "Chromium has ended"
            self.unread += more
        text, _, self.unread = self.unread.partition(b"\0")
        message = dict(json.loads(text))
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **parameters: Any) -> Any:
        self.last_id += 1
        request = {"id": self.last_id, "method": method, "params": parameters, **self.session}
        self.pipe.sendall(json.dumps(request).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.last_id:
            pass
        assert "result" in reply, reply
        return reply["result"]

    def told(self, *methods: str) -> list[Any]:
        return [event["params"] for event in self.events if event["method"] in methods]

    def open(self, page: Path, width: int = 1280) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900, deviceScaleFactor=1,
                  mobile=False)
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not self.told("Page.loadEventFired"):
            self.receive()
        self.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def texts(self, selector: str) -> list[str]:
        return list(self.evaluate(f"[...document.querySelectorAll({selector!r})].map((e) => e.textContent)"))

    def click(self, selector: str, text: str) -> None:
        """With the mouse, on the first such element whose text begins so."""
        place = self.evaluate(f"""(() => {{
            const target = [...document.querySelectorAll({selector!r})]
                .find((each) => each.textContent.startsWith({json.dumps(text)}));
            target.scrollIntoView({{block: "center"}});
            const box = target.getBoundingClientRect();
            return {{x: box.x + box.width / 2, y: box.y + box.height / 2}};
        }})()""")
        for action in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=action, button="left", clickCount=1, **place)

    def complaints(self) -> list[Any]:
        return self.told("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")

    def requests(self) -> list[str]:
        urls = [event["request"]["url"] for event in self.told("Network.requestWillBeSent")]
        return [url for url in urls if not url.startswith("data:")]

    def picture(self) -> bytes:
        size = self.call("Page.getLayoutMetrics")["cssContentSize"]
        shot = self.call("Page.captureScreenshot", captureBeyondViewport=True, clip={**size, "scale": 1})
        return base64.b64decode(shot["data"])


if __name__ == "__main__":
    browser = Browser()
    browser.open(Path(sys.argv[1]).resolve(), int(sys.argv[2]))
    Path(sys.argv[3]).write_bytes(browser.picture())
    print(*browser.complaints(), sep="\n", end="")
    browser.close()
