"""What every command shares: streams, files, exit codes and help."""

import os
import subprocess
import sys
from unittest.mock import patch

import pytest
from support import ROOT, RULES, answer, refusal, run

from throttlelint import cli
from throttlelint.writers.page import Page

SITE = RULES / "rman-aix.yaml"
FLOW = ("--from", "aix01", "--to", "store1")
QUESTIONS = {
    "lint": (SITE,),
    "explain": (SITE, *FLOW),
    "match": (SITE,),
    "predict": (SITE,),
    "forecast": (SITE,),
    "plan": (SITE,),
    "diagnose": (SITE, *FLOW, "--rate", "6 MB/s"),
    "generate": (SITE, "--replace", "Internet"),
    "diff": (SITE, RULES / "seven-rules.csv"),
    "convert": (SITE,),
    "checks": ("shadowed-rule",),
}


@pytest.mark.parametrize("command", cli.commands.commands)
def test_help_has_an_example(command):
    result = run(command, "--help")
    assert (result.code, f"    throttlelint {command} " in result.out) == (0, True)


@pytest.mark.parametrize("command", QUESTIONS)
def test_each_answers_in_json_in_a_file_and_through_a_cp1252_pipe(command, tmp_path):
    text = run(command, *QUESTIONS[command], encoding="cp1252")
    assert text.out and not set(text.out) & set("\x1b\\") - set(os.sep)
    assert answer(command, *QUESTIONS[command])["version"] == 1
    written = run(command, *QUESTIONS[command], "--output", tmp_path / "an answer.txt")
    assert (written.code, written.out) == (text.code, "")
    assert (tmp_path / "an answer.txt").read_text("utf-8") == run(command, *QUESTIONS[command]).out


@pytest.mark.parametrize("command", ["predict", "forecast", "diagnose", "plan", "explain"])
def test_text_fits_80_columns(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.chdir(RULES)
    assert max(map(len, run(command, SITE.name, *QUESTIONS[command][1:]).out.splitlines())) <= 80


def test_no_name_is_cut_off_and_wide_letters_line_up():
    page = Page(40)
    page.table(["from", "to"], [["東京", "a"], ["n" * 90, "b"]])
    assert str(page) == f"from  to\n東京  a\n{'n' * 90}  b\n"


def test_standard_input_and_unexpanded_wildcards():
    expected = answer("predict", RULES / "branch-office")
    assert answer("predict", RULES / "branch-office" / "*.csv") == expected
    assert run("predict", "-", "--format", "json", stdin=SITE.read_bytes()).json == answer(
        "predict", SITE
    )


def test_match_keeps_the_order_of_its_flows_and_names_a_bad_row(write):
    flows = write("flows.csv", "To;From\nstore1;store2\ninternet;10.1.0.10\n")
    rows = run(
        "match", SITE, "--flows", flows, "--at", "sun 12:00", "--format", "csv"
    ).out.splitlines()
    assert rows[1:] == [
        "store2,store1,,,no limit,,False",
        "10.1.0.10,internet,Internet,28125000.0,225 Mbit/s,Internet,True",
    ]
    assert "bad.csv:3" in refusal(
        "match", SITE, "--flows", write("bad.csv", "from,to\naix01,store1\naix01,nobody\n")
    )


def test_explain_says_why_a_rule_just_misses():
    result = answer("explain", RULES / "seven-rules.csv", "--from", "10.1.0.12", "--to", "8.8.8.8")
    assert result["rules"] == []
    assert "10.1.0.12 is 1 address outside its source" in result["near_misses"][0]["reason"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("predict", RULES / "internet-rule.csv"), "--from and --to"),
        (("predict", SITE, "--from", "aix01"), "Add --to"),
        (("predict", SITE, "--job", "rmn"), 'Did you mean "rman"'),
        (("predict", SITE, "--at", "14:00"), "--at"),
        (("predict", SITE, "--scheduled"), "needs a moment"),
        (("predict", SITE, "--otherwise", "225 Mbps"), "names no rule"),
        (("diagnose", SITE, "--rate", "6"), "Mbit/s or"),
        (("diagnose", SITE), "Processing rate"),
        (("lint", "absent.csv"), "absent.csv: cannot read it"),
        (("lint", SITE, "--format", "pdf"), "--format"),
    ],
)
def test_a_question_that_cannot_be_answered_is_exit_2(arguments, message):
    assert message in refusal(*arguments)


def test_only_lint_goes_on_past_a_broken_rule(write):
    site = write("site.yaml", SITE.read_text().replace("100 Mbps", "100"))
    assert run("lint", site).code == 1
    for command in set(QUESTIONS) - {"lint", "checks"}:
        assert "site.yaml:15" in refusal(command, site, *QUESTIONS[command][1:])


def test_no_input_is_written_over(write, tmp_path):
    site, flows = (
        write("in/site.yaml", SITE.read_text()),
        write("flows.csv", "from,to\naix01,store1"),
    )
    assert "is an input" in refusal(
        "convert", site.parent, "--output", tmp_path / "in" / ".." / "in" / "site.yaml"
    )
    assert "is an input" in refusal("match", site, "--flows", flows, "--output", flows)
    assert "is an input" in refusal(
        "generate", "--target", (listed := write("a.txt", "8.8.8.8")), "--output", listed
    )
    assert site.read_text() == SITE.read_text()


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(write, tmp_path):
    old = write("out.json", "old")
    with patch("os.fsync", side_effect=OSError(28, "No space left on device")):
        assert "No space left" in refusal("convert", SITE, "--output", old)
    with patch("os.fsync", side_effect=KeyboardInterrupt):
        assert run("convert", SITE, "--output", old).code == 130
    assert (old.read_text(), list(tmp_path.iterdir())) == ("old", [old])
    assert "cannot write" in refusal("convert", SITE, "--output", tmp_path / "absent" / "out.json")


def test_a_closed_pipe_is_no_error():
    command = [sys.executable, "-m", "throttlelint", "lint", SITE]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=ROOT
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_colour_unless_it_declines(no_color):
    reader, terminal = os.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run(
        [sys.executable, "-m", "throttlelint", "plan", SITE],
        stdout=terminal,
        env=environment,
        check=True,
        cwd=ROOT,
    )
    assert (b"\x1b[" in os.read(reader, 4096)) == (not no_color)
    os.close(reader)
    os.close(terminal)
