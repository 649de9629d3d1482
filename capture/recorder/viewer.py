"""A viewer page in headless Chromium, as a picture source."""

import base64
import os
import shutil
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any

import av

from enderproof.analysis.errors import UserError
from enderproof.capture.journal.secrets import without_secrets
from enderproof.capture.recorder.source import HEIGHT, WIDTH, CaptureFailed, Shot

if TYPE_CHECKING:
    from playwright.sync_api import Page

BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
# Software rendering needs no graphics card or display.
FLAGS = ("--use-angle=swiftshader", "--enable-unsafe-swiftshader")


class NoChromium(UserError):
    """No browser was found to draw the viewer."""


def find_chromium() -> str:
    if chosen := os.environ.get("ENDERPROOF_CHROMIUM"):
        if found := shutil.which(chosen):
            return found
        raise NoChromium(
            f"ENDERPROOF_CHROMIUM is {chosen}, which is not a program. Set it to Chromium's path."
        )
    if found := next(filter(None, map(shutil.which, BROWSERS)), None):
        return found
    raise NoChromium("Recording needs Chromium. Install it, or set ENDERPROOF_CHROMIUM to its path.")


class Viewer:
    """`address` is that of the built-in viewer, or of any other page, such as prismarine-viewer's."""

    name = "viewer"
    patience_s = 120.0

    def __init__(self, address: str) -> None:
        self.address = address if "://" in address else f"http://{address}"
        if not self.address.startswith(("http://", "https://")):
            raise UserError(f"{address} is not a viewer's address. Write one such as http://127.0.0.1:3007.")
        self._chromium = find_chromium()

    def shots(self, stop: threading.Event) -> Generator[Shot, None, None]:
        from playwright.sync_api import Error, sync_playwright

        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=self._chromium,
                args=FLAGS,
                env={**without_secrets(os.environ)},
                handle_sigint=False,
            )
            try:
                page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
                try:
                    response = page.goto(self.address, timeout=self.patience_s * 1000)
                except Error:
                    response = None
                if not (response and response.ok):
                    raise CaptureFailed(
                        f"No viewer answers at {self.address}. Start it, or check the address."
                    )
                own = page.evaluate("typeof window.nextShots === 'function'")
                self.name = "viewer" if own else "page"
                decoder = av.CodecContext.create("mjpeg", "r")
                for when, jpeg in _drawn(page, stop) if own else _screencast(page, stop):
                    yield Shot(when, decoder.decode(av.Packet(base64.b64decode(jpeg)))[0] if jpeg else None)
            finally:
                browser.close()


def _drawn(page: "Page", stop: threading.Event) -> Iterator[tuple[float, str | None]]:
    """The built-in page draws on request, and stamps each picture with the time of the bot's pose."""
    session = page.context.new_cdp_session(page)
    request = {"expression": "nextShots()", "awaitPromise": True, "returnByValue": True}
    while not stop.is_set():
        reply = session.send("Runtime.evaluate", request)
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["result"].get("description"))
        if reply["result"]["value"] is None:
            return
        yield from ((shot["when"], shot.get("jpeg")) for shot in reply["result"]["value"])


def _screencast(page: "Page", stop: threading.Event) -> Iterator[tuple[float, str | None]]:
    """Another page is filmed as Chromium paints it, once it has stopped loading."""
    page.wait_for_timeout(1000)
    session = page.context.new_cdp_session(page)
    painted: deque[Any] = deque()
    session.on("Page.screencastFrame", lambda frame: painted.append(frame))
    session.send("Page.startScreencast", {"format": "jpeg", "quality": 85})
    last = None
    while not stop.is_set():
        page.wait_for_timeout(15)
        while painted:
            frame = painted.popleft()
            session.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})
            last = frame["metadata"]["timestamp"]
            yield last, frame["data"]
        if last and time.time() - last > 1:
            last += 0.5
            yield last, None
