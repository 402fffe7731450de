import re

from playwright.sync_api import expect

from tests.factories import tone
from tests.receiver import receiving

DELIVERY_MS = 60_000


def test_an_admin_adds_tests_and_removes_a_webhook_and_tries_the_api(visit, site):
    visitor = visit(site, site.add_user("wirer", role="admin", team="Wirers"))
    page = visitor.page
    page.get_by_role("link", name="Settings").click()
    page.get_by_role("link", name="Webhooks").click()
    with receiving() as receiver:
        page.get_by_label("Address").fill(receiver.url)
        visitor.press("Add webhook")
        secret = page.locator(".secret code").inner_text()
        visitor.assert_accessible()

        receiver.answer_with(503)
        visitor.press("Send a test")
        expect(page.get_by_role("listitem")).to_contain_text("Answered 503", timeout=DELIVERY_MS)
        expect(page.get_by_text(secret)).to_have_count(0)
        receiver.answer_with(204)
        visitor.press("Send again")
        expect(page.get_by_role("listitem")).to_contain_text("Delivered", timeout=DELIVERY_MS)
        assert {message["type"] for message in receiver.messages(secret)} == {"webhook.test"}

    visitor.press(f"Remove {receiver.url}")
    visitor.assert_accessible()
    visitor.press("Remove webhook")
    expect(page.get_by_role("status")).to_have_text("The webhook was removed.")

    page.get_by_role("link", name="API", exact=True).click()
    page.locator('[data-path="/api/v1/conversations/search/"]').click(timeout=DELIVERY_MS)
    paths = page.request.get("/api/v1/schema/?format=json").json()["paths"]
    drawn = page.locator("[data-path]").evaluate_all("all => all.map(one => one.dataset.path)")
    assert set(paths) <= set(drawn)  # or the browser's find would miss some
    visitor.press("Try it out")
    page.locator(".body-param__text").fill("{}")
    with page.expect_response("**/conversations/search/*") as tried:
        visitor.press("Execute")
    assert tried.value.status == 200
    expect(page.locator(".live-responses-table")).to_contain_text('"results": []')


def test_the_workspace_remembers_how_someone_exports(visit, site):
    visitor = visit(site, site.add_user("exporter", team="Exporters"))
    page = visitor.page
    visitor.upload("Doctor: Take, um, two.", "visit.wav", tone(1))
    visitor.press("More")
    with page.expect_response("**/me/preferences/"):
        page.get_by_label("Format of the export").select_option("CSV")
    with page.expect_response("**/me/preferences/"):
        page.get_by_label("Leave out").check()
    page.reload()
    visitor.word("Take").wait_for()
    exported = visitor.export()
    assert "DRAFT" in exported
    assert re.search(r'Doctor,"?Take,? two\.', exported)
