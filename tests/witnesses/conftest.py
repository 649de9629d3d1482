"""One generated run, whose server folder each test may alter."""

import json
import shutil
from datetime import timedelta

import nbtlib
import pytest

from enderproof.analysis.store.run import as_run
from enderproof.verify.case import Case, Options
from enderproof.verify.checks.catalogue import all_checks
from enderproof.verify.policies.policy import Policy
from fixtures.astra.generate import generate
from fixtures.astra.serverlog import PLAYER, offline_uuid

ZONE = timedelta(hours=2)


class Scene:
    def __init__(self, run):
        self.run = run
        self.server = run.folder.parent.parent / "server"
        self.world = self.server / run.name
        self.log = self.server / "logs" / "latest.log"
        self.at = {row.name: row.t for row in run.rows("SELECT name, min(t) AS t FROM milestones GROUP BY 1")}

    def judge(self, id, require=(), limits=None, **options):
        policy = Policy(require=frozenset({"world", *require}), limits={id: limits or {}})
        outcome = all_checks()[id](Case(self.run, policy, Options(**options)))
        assert "broke" not in outcome.details, outcome.message
        return outcome

    def troubles(self, **options):
        """The status of each check of the server's witnesses that neither passes nor is skipped."""
        case = Case(self.run, Policy(require=frozenset({"world"})), Options(**options))
        ours = [one for one in all_checks().values() if "checks.world_" in one.function.__module__]
        ours += [one for one in all_checks().values() if "checks.server_" in one.function.__module__]
        return {one.id: status for one in ours if (status := one(case).status) not in ("pass", "skipped")}

    def level(self, **tags):
        """Sets tags of level.dat. `A__B` names a nested one, and None deletes."""
        self.edit(self.world / "level.dat", **{f"Data__{key}": tag for key, tag in tags.items()})

    def edit(self, path, **tags):
        with nbtlib.load(path) as root:
            for key, tag in tags.items():
                *parents, last = key.split("__")
                node = root
                for parent in parents:
                    node = node[parent]
                node.pop(last) if tag is None else node.update({last: tag})

    def saved(self, t):
        self.level(LastPlayed=nbtlib.Long(self.run.to_wall(t).timestamp() * 1000))

    def file(self, folder):
        return self.world / folder / f"{offline_uuid(PLAYER)}.{'dat' if folder == 'playerdata' else 'json'}"

    def stamp(self, advancement, t):
        earned = json.loads(self.file("advancements").read_text())
        stamp = f"{self.local(t):%Y-%m-%d %H:%M:%S} +0200"
        earned[f"minecraft:{advancement}"] = {"criteria": {"met": stamp}, "done": True}
        self.file("advancements").write_text(json.dumps(earned))

    def local(self, t):
        return self.run.to_wall(t) + ZONE

    def say(self, t, text):
        """Adds a line to the log, and returns its number."""
        line = f"[{self.local(t):%H:%M:%S}] [Server thread/INFO]: {text}"
        lines = sorted([*self.log.read_text().splitlines(), line], key=lambda one: one[:10])
        self.log.write_text("\n".join(lines) + "\n")
        return lines.index(line) + 1

    def unsay(self, *words):
        lines = self.log.read_text().splitlines(keepends=True)
        self.log.write_text("".join(line for line in lines if not any(word in line for word in words)))

    def shift_log(self, seconds):
        shifted = []
        for line in self.log.read_text().splitlines(keepends=True):
            hours, minutes, rest = map(int, line[1:9].split(":"))
            moment = (hours * 3600 + minutes * 60 + rest + seconds) % 86_400
            shifted.append(f"[{moment // 3600:02}:{moment // 60 % 60:02}:{moment % 60:02}{line[9:]}")
        self.log.write_text("".join(shifted))

    def no_players(self):
        for folder in ("playerdata", "advancements", "stats"):
            shutil.rmtree(self.world / folder)

    def level_only(self):
        self.no_players()
        self.log.unlink()


@pytest.fixture(scope="session")
def make_scene(tmp_path_factory):
    def make(**options):
        root = tmp_path_factory.mktemp("witnesses") / "a [b] é"
        return Scene(as_run(generate(root, name="trial-08", seed=1, video=None, telemetry=False, **options)))

    return make


@pytest.fixture(scope="session")
def pristine(make_scene):
    scene = make_scene()
    return scene, shutil.copytree(scene.server, scene.server.with_name("pristine"))


@pytest.fixture
def scene(pristine):
    scene, copy = pristine
    shutil.rmtree(scene.server, ignore_errors=True)
    shutil.copytree(copy, scene.server)
    return scene
