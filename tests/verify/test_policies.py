import json
import pickle

import pytest

from enderproof.analysis.errors import UserError
from enderproof.analysis.store.run import open_run
from enderproof.capture.journal.writer import Journal
from enderproof.verify.case import Absent, Witness
from enderproof.verify.checks.catalogue import all_checks
from enderproof.verify.checks.check import check
from enderproof.verify.checks.claims import same_model
from enderproof.verify.outcome import failed, passed
from enderproof.verify.policies.loading import builtin_names, load_policy, selected
from enderproof.verify.policies.policy import BadPolicy, Policy
from enderproof.verify.policies.rules import sql_check
from enderproof.verify.verification import verify
from tests.verify.failing import fails


@pytest.fixture(scope="module")
def run(honest):
    with open_run(honest) as opened:
        yield opened


def test_every_check_is_in_a_built_in_policy():
    assert {one.id for name in builtin_names() for one in selected(load_policy(name))} == set(all_checks())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('chekcs = ["camera"]', "Did you mean checks?"),
        ('skip = ["no-teleprot"]', "Did you mean no-teleport?"),
        ('skip = "camera"', "Give a list"),
        ('require = ["wrold"]', "Did you mean world?"),
        ("[limits.deaths]\nmax_death = 1", "Did you mean max_deaths?"),
        ('[limits.deaths]\nmax_deaths = "one"', "Give a whole number"),
        ("[limits.no-teleport]\nslack = nan", "Give a number"),
        ('[limits.provenance]\naccept = ["real"]', "one of recorded"),
        ("[limits]\ndeaths = 1", "Write [limits.deaths]"),
        ('checks = ["camera"]\n[limits.deaths]\nmax_deaths = 1', "does not run"),
        ('[severity]\ndeaths = "warn"', "Did you mean warning?"),
        ("[pins]\nsead = 1", "Did you mean seed?"),
        ("[pins]\nseed = 8.39e18", "cannot be"),
        ('extends = "mine.toml"', "extends itself"),
        ('extends = "speedrnu"', "No policy speedrnu"),
        ("checks = []", "runs no check"),
        ('skip = ["dialect-reviewed"]', "cannot be switched off"),
        ("checks = [", "not valid TOML"),
        ('[[rules]]\nnever = "deaths"', "needs an id"),
        ('[[rules]]\nid = "a"\nnevre = "deaths"', "Did you mean never?"),
        ('[[rules]]\nid = "a"\nnever = "deths"', "Did you mean deaths?"),
        ('[[rules]]\nid = "a"\nat_most = 3', "goes with `of`"),
        ('[[rules]]\nid = "a"\nreach = "credits"\nwithin = "soon"', "is not a time"),
        ('[[rules]]\nid = "deaths"\nnever = "deaths"', "is taken"),
    ],
)
def test_a_broken_policy_names_its_cause(text, words, policy):
    with pytest.raises(BadPolicy, match=r"mine\.toml") as error:
        load_policy(policy(text))
    assert words in str(error.value)


def test_a_file_that_only_tunes_keeps_the_default_checks(policy):
    tuned = load_policy(policy("\ufeff[limits.deaths]\r\nmax_deaths = 2\r\n"))
    assert [one.id for one in selected(tuned)] == [one.id for one in selected(load_policy())]
    assert tuned.require == {"journal", "world", "video"}


def test_a_policy_extends_a_file_beside_it(policy):
    policy('extends = "strict"\nskip = ["camera"]\n[limits.no-teleport]\nslack = 5', "base.toml")
    child = load_policy(policy('extends = "base.toml"\n[limits.no-teleport]\nmax_speed = 9'))
    assert child.limits["no-teleport"] == {"slack": 5, "max_speed": 9}
    assert child.limits["deaths"] == {"max_deaths": 0}
    assert "camera-speed" not in {one.id for one in selected(child)}


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ('never = "deaths"', "pass"),
        ('never = "enter_nether"', "fail"),
        ("never = \"steps where family = 'craft'\"", "fail"),
        ('never = "programs where timed_out"', "unproven"),
        ('always = "samples where health > 0"', "pass"),
        ('always = "samples where y > 60 -- above the sea"', "fail"),
        ("never = \"steps where lost['ender_pearl'] > 0\"", "pass"),
        ("always = \"samples where inventory['obsidian'] > 0\"", "fail"),
        ('always = "steps where tier > 0"', "unproven"),
        ('at_most = 131\nof = "steps"', "pass"),
        ('at_most = 130\nof = "steps"', "fail"),
        ('first = "enter_nether"\nbefore = "enter_end"', "pass"),
        ('first = "enter_end"\nbefore = "enter_nether"', "fail"),
        ('first = "obtain_blaze_rod"\nbefore = "enter_end"', "fail"),
        ('first = "enter_end"\nbefore = "deaths"', "skipped"),
        ('reach = "credits"\nwithin = "9:00"', "pass"),
        ('reach = "credits"\nwithin = 300', "fail"),
        ('reach = "kill_dragon"\nwithin = "3:00"\nafter = "enter_end"', "pass"),
        ('reach = "obtain_blaze_rod"\nwithin = "3:00"', "fail"),
        ('sql = "FROM steps WHERE seconds > 60"', "pass"),
        ('sql = "FROM programs WHERE timed_out"', "unproven"),
        ('sql = "FROM steps WHERE seconds > 1"\nseverity = "warning"', "warning"),
    ],
)
def test_rules(rule, status, run, policy):
    verdict = verify(run, policy(f'checks = []\n[[rules]]\nid = "mine"\n{rule}'), hashes=False)
    assert verdict["mine"].status == status, verdict["mine"]
    assert (verdict.verdict == "failed") == (status == "fail")


def test_a_rule_cites_the_row_past_its_cap(run, policy):
    verdict = verify(run, policy('checks = []\n[[rules]]\nid = "cap"\nat_most = 130\nof = "steps"'))
    assert [place.line for place in verdict["cap"].evidence] == [run.value("SELECT max(line) FROM steps")]


@pytest.mark.parametrize(
    "sql", ["FROM read_text('{file}')", "DROP TABLE steps", "SELECT nonsense FROM steps"]
)
def test_a_rule_that_reads_files_writes_or_is_wrong_is_a_broken_policy(sql, run, policy):
    file = policy("secret", "secret.txt")
    with pytest.raises(BadPolicy, match="Rule mine"):
        verify(run, Policy(), checks=[sql_check("mine", sql.format(file=file))])


@pytest.mark.parametrize(
    ("pin", "name", "status"),
    [
        ("seed = 8398967436125155523", "claims-agree", "pass"),
        ('seed = "8398967436125155328"', "claims-agree", "fail"),
        ('strategy = "duo"', "claims-agree", "unproven"),
        ('planner = "openai/*"', "planner-model", "pass"),
        ('planner = "openai/gpt-5.6-sol"', "planner-model", "fail"),
        ("camera_rate = 100", "camera-speed", "fail"),
    ],
)
def test_pins_outrank_claims(pin, name, status, run, policy):
    assert verify(run, policy(f'checks = ["{name}"]\n[pins]\n{pin}'), hashes=False)[name].status == status


@pytest.mark.parametrize(
    ("claimed", "answered", "same"),
    [
        ("typesafe/jev-1.13", "typesafe/jev-1.13-20260917", True),
        ("typesafe/jev-1.13", "jev-1.13.0", True),
        ("jev-latest", "jev-1.13.0", True),
        ("gpt-6-astra", "openrouter/openai/gpt-6-astra-2026-08-01", True),
        ("~typesafe/jev-latest", "typesafe/jev-1.13-20260917", True),
        ("~google/gemini-pro-latest", "google/gemini-3.1-pro-preview", True),
        ("~anthropic/claude-opus-latest", "anthropic/claude-4.5-sonnet-20250929", False),
        ("~typesafe/jev-latest", "other/jev-1.13", False),
        ("anthropic/claude-sonnet-4.5", "anthropic/claude-4.5-sonnet-20250929", True),
        ("anthropic/claude-sonnet-4", "anthropic/claude-4.5-sonnet-20250929", False),
        ("typesafe/jev-1.1", "typesafe/jev-1.13", False),
        ("openai/gpt-5", "openai/gpt-5.6", False),
        ("openai/gpt-6-astra", "openai/gpt-6-astra-mini", False),
        ("typesafe/jev-1.13", "other/jev-1.13", False),
        ("*", "anything", False),
    ],
)
def test_model_names(claimed, answered, same):
    assert same_model(claimed, answered) is same


@Witness
def referee(case):
    raise Absent("No referee.")


@check()
def short(case, *, most: int = 100):
    steps = case.run.value("SELECT count(*) FROM steps")
    return failed("Too long") if steps > most else passed(steps, "Short enough")


@check()
def broken(case):
    return 1 / 0


@check()
def vacuous(case):
    return passed(0, "Nothing wrong")


@check(needs=[referee])
def refereed(case):
    return passed(1, "Fine")


def test_a_users_checks_run_and_one_that_breaks_spares_the_rest(run, policy):
    checks = [short, broken, vacuous, refereed]
    verdict = verify(run, policy("checks = []\n[limits.short]\nmost = 200"), checks=checks)
    assert [verdict[one.id].status for one in checks] == ["pass", "unproven", "unproven", "skipped"]
    assert "ZeroDivisionError" in verdict["broken"].message
    assert verify(run, Policy(require=frozenset({"referee"})), checks=[refereed]).verdict == "unproven"
    assert pickle.loads(pickle.dumps(verdict)) == verdict


def test_a_drafted_mapping_never_verifies(tmp_path, policy):
    lines = [{"ts": 1790000000 + second, "tool": "dig", "ok": True} for second in range(30)]
    (tmp_path / "log.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    with pytest.warns(UserWarning):
        verdict = verify(tmp_path / "log.jsonl", policy('checks = ["journal-intact"]'))
    assert [result.id for result in verdict.problems] == ["dialect-reviewed"]


def own_journal(folder, actions, heartbeats=0):
    """A run of our own format: each action fails in one spot, and then only heartbeats follow."""
    spot = {"position": {"x": 1, "y": 64, "z": 1}, "dimension": "overworld", "inventory": {}}
    records = [(0, "start", {"steps": 0, **spot})]
    for step in range(1, actions + 1):
        records.append((5 * step, "decision", {"step": step, "action": "open_door", "seen": spot}))
        records.append((5 * step + 4, "result", {"step": step, "action": "open_door", "ok": False, **spot}))
    records += [(5 * actions + 10 * beat, "heartbeat", {}) for beat in range(1, heartbeats + 1)]
    lines = [
        {
            "seq": seq,
            "time": f"2026-01-01T00:{t // 60:02}:{t % 60:02}Z",
            "mono": t,
            "actor": "a",
            "type": kind,
        }
        | rest
        for seq, (t, kind, rest) in enumerate(records, 1)
    ]
    (folder / "events.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return folder


@fails("loops", "stalls")
@pytest.mark.parametrize(("name", "actions", "heartbeats"), [("loops", 40, 0), ("stalls", 2, 150)])
def test_loops_and_stalls_fail_only_under_a_cap(name, actions, heartbeats, tmp_path, policy):
    folder = own_journal(tmp_path, actions, heartbeats)
    assert verify(folder, policy(f'checks = ["{name}"]'))[name].status == "skipped"
    for limit, status in (("max_count = 0", "fail"), ("max_seconds = 30", "fail"), ("max_count = 1", "pass")):
        assert verify(folder, policy(f'checks = ["{name}"]\n[limits.{name}]\n{limit}'))[name].status == status


@fails("sequence-unbroken")
def test_a_deleted_record_breaks_the_sequence(tmp_path):
    journal = own_journal(tmp_path, 2, 9) / "events.jsonl"
    lines = journal.read_text().splitlines(keepends=True)
    assert verify(tmp_path, Policy(checks=("integrity",)))
    journal.write_text("".join(lines[:8] + lines[9:]))
    result = verify(tmp_path, Policy(checks=("integrity",)))["sequence-unbroken"]
    assert (result.message, result.evidence[0].line) == ("Record 10 follows record 8", 9)


def test_a_torn_line_that_the_writer_owned_up_to_is_no_damage(tmp_path):
    for torn in (b'{"seq": 3, "ti', b""):
        with Journal(tmp_path / "r", resume=not torn) as journal:
            journal.start()
        (tmp_path / "r/manifest.json").unlink()
        with (tmp_path / "r/events.jsonl").open("ab") as file:
            file.write(torn)
    verdict = verify(tmp_path / "r", Policy(checks=("integrity",)))
    assert verdict, verdict
    assert "torn by a crash" in verdict["journal-intact"].message


def test_a_required_witness_counts_even_if_no_check_reads_it(copy, policy):
    (copy.folder / "run-config.json").unlink()
    verdict = verify(copy.folder, policy('checks = ["journal-intact"]\nrequire = ["config"]'))
    assert [(result.id, result.status) for result in verdict.problems] == [("config-present", "unproven")]


def test_a_missing_witness_flag_is_refused(run, tmp_path):
    with pytest.raises(UserError, match="--world"):
        verify(run, world=tmp_path / "nowhere")
