import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from enderproof.agent.node import runtime
from enderproof.capture.recorder import extra


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ENDERPROOF_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_node_finds_the_packages_and_no_key(monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "secret")
    script = "require('vec3'); console.log(process.env.SOME_API_KEY)"
    assert (
        subprocess.check_output([runtime.node(), "-e", script], env=runtime.environment()) == b"undefined\n"
    )


def test_the_lockfile_names_no_registry():
    assert b'"resolved"' not in (runtime.HERE / "package-lock.json").read_bytes()


def test_an_interrupted_install_is_redone_once_for_all_who_wait(cache, monkeypatch):
    calls = []

    def npm_ci(folder):
        calls.append(folder)
        (folder / "node_modules").mkdir()
        if len(calls) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(runtime, "_npm_ci", npm_ci)
    with pytest.raises(KeyboardInterrupt):
        runtime.packages()
    (cache / "partial-of-a-killed-process").mkdir()
    with ThreadPoolExecutor(4) as pool:
        [installed] = set(pool.map(lambda _: runtime.packages(), range(4)))
    assert len(calls) == 2
    assert [path for path in cache.iterdir() if path.is_dir()] == [installed.parent]


def test_a_failing_npm_names_a_remedy(cache, tmp_path, monkeypatch):
    (tmp_path / "package.json").write_text("not JSON")
    (tmp_path / "package-lock.json").write_text("not JSON")
    monkeypatch.setattr(runtime, "HERE", tmp_path)
    with pytest.raises(runtime.InstallFailed, match="run this again"):
        runtime.packages()
    assert not list(cache.glob("npm-*"))


def test_a_missing_extra_names_the_install(monkeypatch):
    monkeypatch.setattr(extra, "LIVE_MODULES", ("not_installed_anywhere",))
    with pytest.raises(extra.NoLiveExtra, match=r"\.\[live\]"):
        runtime.node()
