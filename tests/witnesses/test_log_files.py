import gzip
import json
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enderproof.analysis.errors import OverLimit
from enderproof.analysis.files import BadFile
from enderproof.analysis.serverlog import lines
from enderproof.analysis.serverlog.records import log_files, records


def write(path, *stamps):
    text = "".join(f"[{stamp}] [Server thread/INFO]: a joined the game\n" for stamp in stamps).encode()
    path.write_bytes(gzip.compress(text) if path.suffix == ".gz" else text)


def test_the_real_logs_give_their_listed_counts(shared):
    listed = re.findall(
        r"^\| `(\S+\.log(?:\.gz)?)` \|(.+)\|$", (shared / "corpus/README.md").read_text(), re.M
    )
    assert len(listed) == 17
    for name, row in listed:
        cells = row.split("|")
        found = [record for _, _, record in records([shared / "corpus/server-logs" / name])]
        kinds = Counter("issued" if one.get("command", "")[:1] == "/" else one["type"] for one in found)
        order = ("start", "stop", "join", "death", "advancement", "command", "issued")
        assert [kinds[kind] for kind in order] == list(map(int, re.findall(r"\d+", " ".join(cells[3:8])))), (
            name
        )
        assert f"{found[0]['time'][11:]} to {found[-1]['time'][11:]}" == cells[2].strip()


@pytest.mark.parametrize(
    "line",
    [
        "[12:00:01] [Server thread/INFO]: {}\n",
        "\ufeff[12:00:01] [Server thread/INFO]: {}\r\n",
        "[12:00:01] [Server thread/INFO]: System chat: {}",
        "[12:00:01] [Server thread/INFO] (Minecraft) {}\n",
        "[12:00:01] [Server thread/INFO] [minecraft/DedicatedServer]: {}\n",
        "[12Feb2026 12:00:01.250] [Server thread/INFO] [net.minecraft.server.MinecraftServer/]: {}\n",
        "> \r\x1b[K[12:00:01 INFO]: \x1b[93m{}\x1b[0m\n",
    ],
)
def test_every_prefix_gives_the_same_record(tmp_path, line):
    path = tmp_path / "2026-02-12-1.log"
    path.write_bytes(line.format("a drowned").encode())
    expected = {"type": "death", "text": "a drowned", "player": "a", "cause": "drowning"}
    assert list(records([path])) == [(path, 1, {"time": "2026-02-12T12:00:01", "dated": True, **expected})]


def test_files_are_ordered_and_dated(tmp_path):
    write(tmp_path / "2026-02-12-10.log.gz", "23:59:59", "00:00:00", "23:59:59", "00:00:02")
    write(tmp_path / "2026-02-12-2.log.gz", "02:59:00", "02:01:00")
    write(tmp_path / "2026-02-12-2.log", "02:59:00", "02:01:00")
    write(tmp_path / "latest.log", "00:00:01")
    write(tmp_path / "debug.log", "05:00:00")
    assert [(one["time"][8:], one["dated"]) for _, _, one in records(log_files(tmp_path))] == [
        ("12T02:59:00", True),
        ("12T02:01:00", True),
        ("12T23:59:59", True),
        ("13T00:00:00", True),
        ("12T23:59:59", True),
        ("13T00:00:02", True),
        ("14T00:00:01", False),
    ]


def test_a_line_separator_in_chat_starts_no_line(tmp_path):
    forged = "[12:00:01] [Server thread/INFO]: a drowned"
    (tmp_path / "a.log").write_bytes(
        f"[12:00:00] [Server thread/INFO]: <b> \u2028{forged}\r{forged}".encode()
    )
    assert [one["type"] for _, _, one in records([tmp_path / "a.log"])] == ["chat"]


def test_a_bomb_and_a_cut_file_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "LOG_LIMIT", 2**20)
    path = tmp_path / "a.log.gz"
    path.write_bytes(gzip.compress(b"\n" * 2**22))
    with pytest.raises(OverLimit, match="1 MiB"):
        list(records([path]))
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(BadFile, match="Cannot read the server log"):
        list(records([path]))


@given(
    st.lists(
        st.binary(max_size=30) | st.sampled_from([b"\n", b"\n[23:59:59] [Server thread/INFO]: ", b"[a: "])
    )
)
def test_any_bytes_are_read(parts):
    content = b"".join(parts)
    for line in lines.timed_lines(content, set()):
        assert b":" in content.split(b"\n")[line.number - 1]
        assert json.dumps(line.message.to_dict())
