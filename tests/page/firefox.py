"""Debian's Firefox, driven over WebDriver BiDi. It has the few of Playwright's calls that `test_reading` needs.

Playwright itself drives only its own build of Firefox.
"""

import json
import re
import subprocess
import time
from contextlib import contextmanager
from itertools import count
from types import SimpleNamespace

from websockets.sync.client import connect

_KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "End": "\ue010", "Home": "\ue011"}
_KEYS |= {"ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}
_PREFERENCES = {"media.autoplay.default": 0, "dom.ipc.processCount": 1}


@contextmanager
def firefox_tab(program, profile):
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in _PREFERENCES.items()]
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    log = profile / "log.txt"
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            while not (address := re.search(r"ws://127\.0\.0\.1:\d+", log.read_text(errors="replace"))):
                assert process.poll() is None, log.read_text(errors="replace")
                time.sleep(0.1)
            with connect(f"{address[0]}/session", proxy=None, max_size=None, open_timeout=120) as socket:
                yield FirefoxTab(socket)
        finally:
            process.terminate()


class FirefoxTab:
    def __init__(self, socket):
        self._socket = socket
        self._numbers = count()
        self.faults = []
        self.keyboard = SimpleNamespace(press=lambda key: self._type([_KEYS.get(key, key)]), type=self._type)
        self.mouse = SimpleNamespace(click=self._click)
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        # In the first tab the address bar has the focus, and there Space would press no button.
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def goto(self, address):
        self._send("browsingContext.navigate", context=self._context, url=address, wait="complete")

    def reload(self):
        self._send("browsingContext.reload", context=self._context, wait="complete")

    def set_viewport_size(self, size):
        self._send("browsingContext.setViewport", context=self._context, viewport=size)

    def evaluate(self, expression):
        wrapped = f"(async () => JSON.stringify(await ({expression}) ?? null))()"
        answer = self._send("script.evaluate", expression=wrapped, target={"context": self._context}, awaitPromise=True)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def _type(self, keys):
        self._act("key", [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")])

    def _click(self, x, y):
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": round(x), "y": round(y)}, *presses])

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send("input.performActions", context=self._context, actions=[source])

    def _send(self, method, **parameters):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (message := json.loads(self._socket.recv(120))).get("id") != number:
            if message["params"]["type"] == "javascript" and message["params"]["level"] == "error":
                self.faults.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]
