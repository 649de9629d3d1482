"""The mirror, with a protocol client, and the window grab, under Xvfb."""

import shutil
import subprocess
import time
from datetime import datetime

import pytest
from Xlib.display import Display

from enderproof.capture.journal.writer import Journal
from enderproof.capture.recorder.session import Recorder
from enderproof.capture.recorder.source import CaptureFailed
from enderproof.capture.recorder.window import Window, watchers
from tests.journal.schema import events
from tests.recorder.rig import pictures, rig

pytestmark = pytest.mark.realtime
BLOCK = {"location": {"x": 1, "y": 5, "z": 1}}


def named(packets, name):
    return [packet for packet in packets if packet["name"] == name]


def watch(ask):
    ask("watch", int(ask.address.rpartition(":")[2]))


def test_a_late_client_gets_the_present_world_and_follows_the_bot():
    with rig("native") as ask:
        ask("summon", "cow", 7, 1, 5, 1)
        ask("travel", "the_end")
        ask("summon", "ender_dragon", 9, 0, 20, 0)
        for kind in (1, 2, 3):
            ask("send", "block_change", BLOCK | {"type": kind})
        ask("look", 0, 0)
        assert (ask.address.partition(":")[0], watchers(ask.address)) == ("127.0.0.1", 0)
        watch(ask)
        seen = ask("seen")
        assert watchers(ask.address) == 1
        assert seen[0]["name"] == "login"
        assert [packet["worldName"] for packet in named(seen, "respawn")] == ["minecraft:the_end"]
        assert len(named(seen, "map_chunk")) == 16
        assert [packet["entityId"] for packet in named(seen, "spawn_entity_living")] == [9]
        assert named(seen, "block_change")[-1]["type"] == 3
        assert named(seen, "window_items")

        ask("travel", "the_nether")
        ask("look", 1.5707963, 0.5235988)
        seen = ask("seen")
        pose = named(seen, "position")[-1]
        assert (pose["x"], pose["yaw"], pose["pitch"]) == pytest.approx((-7.5, 90, -30), abs=0.01)
        assert len(named(seen, "map_chunk")) == 16


def test_nothing_that_the_client_sends_reaches_the_game():
    with rig("native") as ask:
        watch(ask)
        ask("meddle", "chat", {"message": "/gamemode creative"})
        ask("meddle", "block_dig", BLOCK | {"status": 0, "face": 1})
        ask("meddle", "position", {"x": 99, "y": 99, "z": 99, "onGround": False})
        ask("seen")
        heard = ask("heard")
        assert named(heard, "position_look")
        assert not named(heard, "chat") + named(heard, "block_dig")
        assert 99 not in [packet.get("x") for packet in heard]


@pytest.fixture
def screen(monkeypatch):
    if not shutil.which("Xvfb"):
        pytest.skip("Install Xvfb to test the window grab")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
            yield Display()
        finally:
            server.terminate()


def show(screen, title, x, colour):
    window = screen.screen().root.create_window(x, 50, 427, 240, 0, 24, background_pixel=colour)
    window.set_wm_name(title)
    window.map()
    screen.sync()
    return window


def test_the_games_window_alone_is_grabbed_on_time(tmp_path, screen):
    game = show(screen, "Minecraft 1.16.5 - Multiplayer", 700, 0x00C000)
    show(screen, "Minecraft Launcher", 0, 0xFF0000)
    with Journal(tmp_path) as journal, Recorder(journal, Window()) as recorder:
        time.sleep(1)
        game.change_attributes(background_pixel=0x0000C0)
        game.clear_area()
        screen.sync()
        changed = time.time()
        time.sleep(1)
    started, frames = events(tmp_path)[0], pictures(recorder.path)
    assert started["source"] == "native"
    assert frames[0].mean(axis=(0, 1)) == pytest.approx((0, 192, 0), abs=12)
    first_blue = [frame[..., 2].mean() > 100 for frame in frames].index(True)
    assert -1 <= first_blue - (changed - datetime.fromisoformat(started["at"]).timestamp()) * 20 <= 3


def test_capture_waits_for_the_window_and_for_a_client_on_the_mirror(tmp_path, screen):
    with Journal(tmp_path) as journal, rig("native") as ask:
        with pytest.raises(CaptureFailed, match="Open the game"):
            Recorder(journal, Window(patience_s=0.1)).start()
        show(screen, "Minecraft 1.16.5", 0, 0x00C000)
        with pytest.raises(CaptureFailed, match=f"join {ask.address}"):
            Recorder(journal, Window(mirror=ask.address, patience_s=0.1)).start()
        watch(ask)
        with Recorder(journal, Window(mirror=ask.address)) as recorder:
            assert recorder.frames
