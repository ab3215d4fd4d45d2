"""The manual's examples, run."""

import doctest
import os
import re
import shlex

import pytest
from support import ROOT, RULES, run, site_of

import throttlelint
from throttlelint.checks.registry import CHECK_IDS, get_check

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


SESSIONS = [
    one
    for page in PAGES
    for block in blocks(page, "console")
    for one in re.split(r"^\$ ", block, flags=re.M)[1:]
]


@pytest.mark.parametrize("session", SESSIONS, ids=lambda session: session.partition("\n")[0])
def test_commands_print_what_the_manual_shows(session, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("COLUMNS", "90")
    command, _, shown = session.partition("\n")
    printed = run(*shlex.split(command)[1:]).out
    pattern = "(?:.*\n)*".join(map(re.escape, re.split(r"^\.\.\.\n", shown, flags=re.M)))
    assert re.fullmatch(pattern, printed.replace(f"branch-office{os.sep}", "branch-office/")), (
        printed
    )


def test_the_librarys_examples(monkeypatch):
    monkeypatch.chdir(ROOT)
    result = doctest.testfile(
        str(ROOT / "docs" / "library.md"), module_relative=False, encoding="utf-8"
    )
    assert (result.failed, result.attempted > 0) == (0, True)


def test_the_site_files_examples():
    whole, addition = blocks(ROOT / "docs" / "site-file.md", "yaml")
    assert not throttlelint.lint(site_of(whole)).fails("warning")
    assert (
        site_of(addition, (RULES / "internet-rule.csv").read_text()).rules[0].otherwise
        == 225 * 125_000
    )


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def checks_page():
    checks = list(map(get_check, CHECK_IDS))
    parts = [
        "# Checks\n\n<!-- Written from the checks' docstrings; see contributing.md. -->",
        "Every check is exact over all addresses and hours. One that lacks its input is listed as skipped. "
        "Switching off the throttling of all the rules that `duplicate-rule` and `shadowed-rule` name changes "
        "no cap. Each example is a site file on which the check fires.",
        "| Check | Severity | Fires when |\n|---|---|---|\n"
        + "\n".join(
            f"| [{one.id}](#{one.id}) | {one.severity} | {one.summary} |" for one in checks
        ),
    ]
    for one in checks:
        parts += [f"## {one.id}", one.summary, one.details, f"```yaml\n{one.example}```"]
    return "\n\n".join(filter(None, parts)) + "\n"


def test_the_checks_page_is_their_docstrings():
    page = ROOT / "docs" / "checks.md"
    if os.environ.get("UPDATE_DOCS"):
        page.write_bytes(checks_page().encode())
    assert page.read_text("utf-8") == checks_page()
