"""Drives rig.js, and reads videos back."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

import av

from enderproof.agent.node import runtime
from enderproof.capture.recorder.session import VIEW_JS


@contextmanager
def rig(source):
    command = [runtime.node(), Path(__file__).with_suffix(".js"), VIEW_JS, source]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=runtime.environment(), **pipes) as process:

        def ask(*words):
            print(json.dumps(words), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        try:
            ask.address = json.loads(process.stdout.readline())
            yield ask
        finally:
            process.kill()


def pictures(path):
    """Every frame, at a quarter of its width, in RGB."""
    with av.open(path) as video:
        return [frame.to_ndarray(format="rgb24", width=240, height=135) for frame in video.decode(video=0)]
