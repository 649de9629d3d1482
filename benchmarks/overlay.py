"""Each layout and the subtitle mode against a bare transcode: `python -m benchmarks.overlay RUN`."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.measure import Cost, cli, measure, python
from enderproof.analysis.store.run import as_run
from enderproof.capture.overlays.burning import PRESET
from enderproof.capture.overlays.output import CRF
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        found = rows(options.run, Path(work), options.repeats)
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
