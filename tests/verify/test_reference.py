import re

from enderproof.verify.checks.catalogue import all_checks
from enderproof.verify.policies.loading import load_policy
from enderproof.verify.verification import verify
from tests.verify.reference import PAGE, page


def test_the_page_of_checks_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "Run: python -m tests.verify.reference"


def test_all_25_old_checks_have_a_successor(shared):
    section = (shared / "formats/astra-jev-run.md").read_text("utf-8").split("## 3.")[1].split("## 4.")[0]
    cells = re.findall(r"^\| (?:\d+ \| )?(`.*?`) \|", section, re.M)
    names = {name for cell in cells for name in re.findall(r"`(\w+)`", cell)}
    assert len(names) == 25
    assert names <= {name for check in all_checks().values() for name in check.replaces}


def test_the_policies_in_the_docs_load_and_their_rules_hold_on_the_fixture(policy, honest):
    blocks = re.findall(r"```toml\n(.*?)```", PAGE.with_name("policies.md").read_text("utf-8"), re.S)
    tuned, rules = blocks
    assert load_policy(policy(tuned)).pins["seed"] == "8398967436125155523"
    verdict = verify(honest, policy(f"checks = []\n{rules}"), hashes=False)
    assert verdict and len(verdict.checks) == 7, verdict
