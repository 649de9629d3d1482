"""Each layout and the subtitle mode against a bare transcode: `python -m benchmarks.overlay RUN`."""

import argparse
import json
import math
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import av

from benchmarks.measure import Cost, cli, measure, python
from enderproof.analysis.store.run import as_run
from enderproof.capture.overlays.burning import PRESET
from enderproof.capture.overlays.output import CRF
from enderproof.capture.overlays.sound import shift
from enderproof.capture.video.footage import find_footage

# The least that PyAV needs to decode and encode on every core. It leaves out any audio.
BARE = f"""import av
quick_start = {{"movflags": "+faststart"}}
with av.open(sys.argv[1]) as source, av.open(sys.argv[2], "w", options=quick_start) as output:
    old = source.streams.video[0]
    new = output.add_stream("libx264", old.guessed_rate, {{"preset": "{PRESET}", "crf": "{CRF}"}})
    new.width, new.height = old.width, old.height
    old.thread_type = new.thread_type = "AUTO"
    for frame in source.decode(old):
        frame.pict_type = av.video.frame.PictureType.NONE
        output.mux(new.encode(frame))
    output.mux(new.encode())
"""
TWIN = "from enderproof.capture.overlays.rendering import overlay; overlay(*sys.argv[1:])"


def rows(run: Path, work: Path, repeats: int) -> list[tuple[str, Cost]]:
    """The bare transcode comes first. The run's footage must be one file."""
    with as_run(run) as opened:
        (media,) = find_footage(opened).files
    output = work / "overlay.mp4"
    render = cli("overlay", run, "-o", output)
    commands = {
        "Bare transcode with PyAV": python(BARE, media.path, output),
        **{
            f"`overlay --layout {name}`": [*render, "--layout", name]
            for name in ("banner", "strip", "analysis")
        },
        "`overlay --subtitles`": [*render, "--subtitles"],
        "`overlay()` in Python": python(TWIN, run, output),
    }
    return [(name, measure(command, repeats)) for name, command in commands.items()]


def lengthened(run: Path, work: Path, minutes: float) -> Path:
    """An arena run played over and over, journal and video alike, for at least this long.

    Starting up takes a fixed time, which is a large share of a render of one short run.
    """
    with as_run(run) as opened:
        (media,) = find_footage(opened).files
    laps, folder = math.ceil(minutes * 60 / media.seconds), work / "lengthened"
    folder.mkdir()
    (folder / "run-config.json").write_text(json.dumps({"format": "enderproof/1", "synthetic": True}))
    with av.open(media.path) as source, av.open(folder / media.path.name, "w") as output:
        stream = output.add_stream_from_template(source.streams.video[0])
        for lap in range(laps):
            source.seek(0)
            for packet in source.demux(video=0):
                if packet.size:
                    output.mux(shift(packet, lap * media.seconds, stream))
    events = [json.loads(line) for line in (run / "events.jsonl").read_bytes().splitlines()]
    steps, lines = max(event.get("step") or 0 for event in events), []
    only = {"start": 0, "recording_started": 0, "recording_finished": laps - 1, "stop": laps - 1}
    for lap in range(laps):
        later = timedelta(seconds=lap * media.seconds)
        for event in (dict(one) for one in events if only.get(one["type"], lap) == lap):
            for key in {"time", "at"} & set(event):
                event[key] = (datetime.fromisoformat(event[key]) + later).isoformat(timespec="milliseconds")
            for key, more in (("mono", media.seconds), ("step", steps), ("frames", media.frames)):
                if event.get(key) is not None:
                    event[key] += lap * more
            lines.append(event)
    lines.sort(key=lambda event: event["mono"])
    journal = (json.dumps(event | {"seq": seq}) + "\n" for seq, event in enumerate(lines, 1))
    (folder / "events.jsonl").write_text("".join(journal))
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--minutes", type=float, help="Repeat an arena run until it is this long.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        run = lengthened(options.run, Path(work), options.minutes) if options.minutes else options.run
        found = rows(run, Path(work), options.repeats)
    bare = found[0][1]
    print("| | Wall time | Ratio | Processor time | Ratio | Peak memory |\n|---|--:|--:|--:|--:|--:|")
    for name, cost in found:
        busy = cost.seconds * cost.cores
        print(
            f"| {name} | {cost.seconds:.2f} s | {cost.seconds / bare.seconds:.3f} "
            f"| {busy:.2f} s | {busy / (bare.seconds * bare.cores):.3f} | {cost.megabytes:.0f} MB |"
        )


if __name__ == "__main__":
    main()
