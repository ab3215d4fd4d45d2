"""The report, in real Chromium."""

import pytest
from playwright.sync_api import sync_playwright
from support import HOUR, RULES, program, site_of

import throttlelint
from throttlelint.model.units import format_both
from throttlelint.model.week import format_moment

MARKUP = "<b>x</b></script><img src=//elsewhere.example/x>"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    path = program("chromium", "chromium-browser", "google-chrome", "msedge")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def show(browser, write):
    """Opens a site's report. Afterwards there must have been no error and no request."""
    page, troubles = browser.new_page(), []
    page.on("console", lambda message: troubles.append(message.text))
    page.on("pageerror", lambda error: troubles.append(error))
    page.on(
        "request", lambda request: request.is_navigation_request() or troubles.append(request.url)
    )

    def open_report(site):
        page.goto(write("report.html", throttlelint.report(site)).as_uri())
        return page

    yield open_report
    page.close()
    assert troubles == []


def test_the_hour_control_shows_what_predict_and_match_give(show):
    site = throttlelint.load(RULES / "three-locations.yaml")
    page = show(site)
    for hour, limit in (
        (0, "400 Mbit/s"),
        (38, "100 Mbit/s"),
        (43, "400 Mbit/s"),
        (167, "400 Mbit/s"),
    ):
        page.get_by_label("Hour of the week").fill(str(hour))
        caps = throttlelint.predict(site, at=format_moment(hour * HOUR)).periods[0].jobs
        rows = page.locator("#caps tbody tr:visible").all_inner_texts()
        assert len(rows) == len(caps)
        for row, cap in zip(rows, caps, strict=True):
            together = format_both(cap.rate) if cap.rate else "waits for a slot"
            assert row.split("\t")[:3] == [cap.name, together, format_both(cap.alone)]
        assert (
            page.locator("#matrix tbody tr")
            .first.locator("td")
            .nth(4)
            .inner_text()
            .startswith(limit)
        )


def test_names_stay_text(show):
    text = (RULES / "rman-aix.yaml").read_text()
    for name in ("aix01", "Internet\n", "rman", "backup-lan"):
        text = text.replace(f": {name}", f': "{MARKUP}{name.strip()}"' + "\n" * name.endswith("\n"))
    page = show(site_of(text))
    for section in (".verdict", "#rules", "#map", "#matrix", "#caps", "#week"):
        assert MARKUP in page.locator(section).inner_text()
    assert page.locator("img, b:text-is('x')").count() == 0


def test_a_lone_export_says_what_to_add(show):
    page = show(throttlelint.load(RULES / "internet-rule.csv"))
    for section in ("#map", "#matrix", "#caps", "#week"):
        assert page.locator(f"{section} .lacking").is_visible()
