import io
import json
from dataclasses import replace

import jsonschema
import openpyxl
import pytest
import strategies
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, RULES, run, site_of

import throttlelint
from throttlelint.readers.entries import FIELDS, LISTS
from throttlelint.writers import site_file, workbook
from throttlelint.writers.site_document import site_document

WRITERS = {"yaml": site_file.as_yaml, "json": site_file.as_json, "xlsx": workbook.site_workbook}
EXAMPLES = [*sorted(RULES.glob("*.yaml")), *sorted(RULES.glob("*.csv")), RULES / "branch-office"]
SCHEMA = json.loads((ROOT / "docs" / "site.schema.json").read_bytes())

names = st.sampled_from(["null", "~", "no", "22:00", "=A1", "a: b", "a, b", "#1", "1e3"]) | st.text(
    st.characters(codec="utf-8", exclude_categories=["Cc", "Cn"]), min_size=1, max_size=8
).map(str.strip).filter(bool)


@pytest.mark.parametrize("form", WRITERS)
@given(site=strategies.sites(scheduled=True), name=names)
def test_any_site_reads_back_the_same(form, site, name):
    site = replace(
        site,
        rules=tuple(replace(rule, name=name) for rule in site.rules),
        jobs=(*site.jobs[:-1], replace(site.jobs[-1], name=name + "!")),
    )
    assert site_of(WRITERS[form](site_document(site))) == site


@pytest.mark.parametrize("form", WRITERS)
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_the_examples_read_back_the_same_alone_and_beside_their_source(example, form, tmp_path):
    converted = tmp_path / f"site.{form}"
    assert run("convert", example, "--output", converted).code == 0
    assert (
        throttlelint.load(converted)
        == throttlelint.load(example, converted)
        == throttlelint.load(example)
    )


def test_gaps_are_marked_and_can_be_filled_in(write):
    inputs = RULES / "branch-office", write("more.yaml", "hosts: [{name: new}]")
    text = run("convert", *inputs).out
    assert "otherwise:  # FILL IN" in text
    book = openpyxl.load_workbook(
        io.BytesIO(workbook.site_workbook(site_document(throttlelint.load(*inputs))))
    )
    cell = book["hosts"].cell(book["hosts"].max_row, 2)
    assert (cell.value, cell.fill.fgColor.rgb) == (None, "FFFFF2CC")
    cell.value, book["rules"]["F3"] = "10.1.0.99", "none"
    book.save(filled := write("site.xlsx", b""))
    site = throttlelint.load(filled)
    assert str(site.hosts[-1].addresses[0]) == "10.1.0.99"
    assert [rule.otherwise_unknown for rule in site.rules] == [False, False, True]


def test_a_name_is_no_formula_in_a_workbook():
    data = workbook.site_workbook(site_document(site_of("hosts: [{name: =1+1}]")))
    assert openpyxl.load_workbook(io.BytesIO(data))["hosts"]["A2"].data_type == "s"


def test_the_schema_has_just_the_keys_that_are_read():
    top = SCHEMA["properties"]
    assert top.keys() == {*FIELDS["settings"], *LISTS, "$schema"}
    assert all(top[kind]["items"]["properties"].keys() == FIELDS[kind].keys() for kind in LISTS)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_examples_and_their_conversions_fit_the_schema(example):
    jsonschema.validate(run("convert", example, "--format", "json").json, SCHEMA)
    if example.suffix == ".yaml":
        jsonschema.validate(yaml.safe_load(example.read_bytes()), SCHEMA)
