import json

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import DEMO_FILES

_HAS_PLAYED = """from => {
    const audio = document.querySelector("audio");
    return audio.played.length && audio.played.start(0) <= from && audio.played.end(0) > from;
}"""


@pytest.fixture
def lead(site, tmp_path):
    """Their team has the demo, imported with its reference as a complete review."""
    account = site.add_user("dashboard-lead", role="qa", team="Dashboards")
    files = {
        "audio": "consultation.ogg",
        "transcript": "consultation.txt",
        "reference": "reference.txt",
    }
    row = {"id": "demo"} | {key: str(DEMO_FILES / name) for key, name in files.items()}
    (manifest := tmp_path / "rows.jsonl").write_text(json.dumps(row))
    done = site.run("ingest", str(manifest), "--as-reviewed", "--team", "Dashboards", "--wait")
    assert done.returncode == 0, done.stderr
    return account


def test_a_lead_goes_from_a_group_to_a_term_to_a_playing_segment(visit, site, lead):
    visitor = visit(site, lead)
    page = visitor.page
    page.get_by_role("link", name="Dashboard", exact=True).click()
    expect(page.locator(".tile.opening")).to_contain_text("Not measured yet")
    visitor.assert_accessible()

    page.get_by_role("link", name="Chemicals & Drugs").click()
    expect(page.get_by_role("row", name="Symbicort")).to_contain_text("civil court")
    page.get_by_role("link", name="Symbicort").click()
    page.wait_for_selector("audio", state="attached")  # the page's script adds it
    assert "ymbicort" not in page.url + page.title()
    case = page.get_by_role("listitem").filter(has_text="civil court").first
    expect(case.locator("ins")).to_contain_text("Symbicort")
    play = case.get_by_role("button", name="Play")
    play.click()
    page.wait_for_function(_HAS_PLAYED, arg=int(play.get_attribute("data-start-ms")) / 1000)
    expect(play).to_have_attribute("aria-pressed", "false", timeout=15_000)
    visitor.assert_accessible()

    page.goto("/dashboard/?view=report")
    expect(page.get_by_role("img", name="Words found wrong")).to_be_visible()
    visitor.assert_accessible()

    page.set_viewport_size({"width": 965, "height": 720})  # Letter paper, within its margins
    page.emulate_media(media="print")
    overflows = "frames => frames.filter(one => one.scrollWidth > one.clientWidth).length"
    assert page.locator(".table-frame").evaluate_all(overflows) == 0
