"""The window of the user's own Minecraft client, as a picture source."""

import os
import re
import socket
import sys
import threading
import time
from collections.abc import Generator

import av

from enderproof.analysis.errors import UserError
from enderproof.capture.recorder.ping import status
from enderproof.capture.recorder.source import FPS, CaptureFailed, Shot

# The launcher's window is "Minecraft Launcher"; the game's is "Minecraft 1.16.5", with a * if it is modded.
GAME_TITLE = re.compile(r"Minecraft\*? \d")
TERRAIN_S = 3


class NoWindow(UserError):
    """There is no screen to grab from."""


class Window:
    """`title` is part of the window's title. With `mirror`, capture begins once a client has joined there."""

    name = "native"

    def __init__(
        self, title: str | None = None, *, mirror: str | None = None, patience_s: float = 300
    ) -> None:
        self.patience_s = patience_s + TERRAIN_S + 10
        self._wait_s, self._title, self._mirror = patience_s, title, mirror
        self._pattern = re.compile(re.escape(title)) if title else GAME_TITLE
        self.display = os.environ.get("DISPLAY", "")
        if sys.platform not in ("win32", "darwin") and not self.display:
            raise NoWindow("Recording a window needs X11, and DISPLAY is not set. Record the viewer instead.")

    def shots(self, stop: threading.Event) -> Generator[Shot, None, None]:
        deadline = time.monotonic() + self._wait_s
        while (self._mirror and not watchers(self._mirror)) or not (device := self._device()):
            if stop.wait(0.2):
                return
            if time.monotonic() > deadline:
                remedy = f"join {self._mirror} with it" if self._mirror else "pass part of its title"
                raise CaptureFailed(
                    f"No window of {self._title or 'Minecraft'} is ready. Open the game, and {remedy}."
                )
        if self._mirror and stop.wait(TERRAIN_S):
            return
        format, name, options = device
        # Probing would hold the first frames back, and frames are stamped as they arrive.
        options |= {"framerate": str(FPS), "probesize": "32", "analyzeduration": "0"}
        with av.open(name, format=format, options=options) as screen:
            for picture in screen.decode(video=0):
                yield Shot(time.time(), picture)

    def _device(self) -> tuple[str, str, dict[str, str]] | None:
        if sys.platform == "darwin":
            # AVFoundation grabs screens, not windows.
            return "avfoundation", "Capture screen 0:none", {"pixel_format": "bgr0"}
        windows = _windows(self.display)
        handle = next((handle for handle, title in windows if self._pattern.search(title)), None)
        if handle is None:
            return None
        if sys.platform == "win32":
            return "gdigrab", f"hwnd={handle}", {"draw_mouse": "0"}
        return "x11grab", self.display, {"window_id": str(handle), "draw_mouse": "0"}


def watchers(mirror: str) -> int:
    """The players on the mirror, as the game's server list would ask for them."""
    host, _, port = mirror.rpartition(":")
    try:
        with socket.create_connection((host, int(port)), timeout=10) as link:
            return int(status(link, host, int(port))["players"]["online"])
    except (OSError, ValueError, LookupError) as error:
        raise CaptureFailed(f"No mirror answers at {mirror}. Start it, or check the address.") from error


if sys.platform == "win32":

    def _windows(display: str) -> list[tuple[int, str]]:
        import ctypes

        user, handle, found = ctypes.windll.user32, 0, []
        title = ctypes.create_unicode_buffer(256)
        while handle := user.FindWindowExW(0, handle, None, None):
            if user.IsWindowVisible(handle) and user.GetWindowTextW(handle, title, len(title)):
                found.append((handle, title.value))
        return found

else:

    def _windows(display: str) -> list[tuple[int, str]]:
        from Xlib import X, error
        from Xlib.display import Display

        try:
            server = Display(display)
        except error.DisplayError as problem:
            raise NoWindow(f"Cannot open the display {display}. Check DISPLAY.") from problem
        found, pending = [], [server.screen().root]
        while pending:
            window = pending.pop()
            try:
                if window.get_attributes().map_state == X.IsViewable:
                    pending += window.query_tree().children
                    name = (
                        window.get_full_text_property(server.get_atom("_NET_WM_NAME")) or window.get_wm_name()
                    )
                    found.append((window.id, str(name or "")))
            except error.BadWindow:
                continue
        server.close()
        return found
