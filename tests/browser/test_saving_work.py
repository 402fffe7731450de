import json
import re

from playwright.sync_api import expect

from tests.browser.visitor import DEMO_SPEECH, DEMO_TEXT
from tests.live_site import wait_until

STORED = "Object.keys(localStorage).filter(key => key.startsWith('earmark.unsent'))"
FILL_STORE = """() => {
    for (let size = 1 << 22, key = 0; size; key++) {
        try { localStorage.setItem(key, "x".repeat(size)); } catch { size >>= 1; }
    }
}"""


def leave_freely(page):
    page.on("dialog", lambda question: question.accept())


def test_cancelling_an_edit_that_has_saved_itself_brings_back_the_text_and_its_flag(visitor):
    visitor.open_demo()
    visitor.retype("fifteen", "60")
    assert "take 60 milligrams" in visitor.saved_text()
    visitor.keys("Escape")

    visitor.expect_stop("fifteen")
    assert DEMO_TEXT in visitor.export()


def test_a_conflict_shows_both_texts_and_either_can_win(visit, site, admin, visitor):
    visitor.open_demo()
    late = visit(site, admin)
    late.expect_failed_requests("409")
    # While it waits for a recheck, it would hear of the other edit before it typed over it.
    late.page.route("**/changes/?*", lambda route: None)

    for word, choice in (("stairs", "Save mine"), ("breakfast", "Keep the saved text")):
        late.page.goto(visitor.page.url)
        late.wait_for_flags()
        visitor.retype(word, "earlier\n")
        visitor.expect_save_state("Saved")
        late.retype(word, "later\n")
        late.expect_save_state("Not saved")
        expect(late.page.locator(".mine mark")).to_contain_text("later")
        expect(late.page.locator(".theirs mark")).to_contain_text("earlier")
        late.assert_accessible()
        late.press(choice)
        late.expect_save_state("Saved")

    assert visitor.saved_text() == DEMO_SPEECH.replace("stairs", "later").replace(
        "breakfast", "earlier"
    )


def test_an_edit_survives_the_back_button_even_with_storage_full_and_can_be_gone_back_on(visitor):
    page = visitor.page
    visitor.open_demo()
    workspace = page.url
    leave_freely(page)
    for word, typed in (("stairs", "steps"), ("breakfast", "lunch")):
        visitor.retype(word, typed)
        page.go_back()
        page.goto(workspace)
        wait_until(lambda typed=typed: typed in visitor.saved_text(), seconds=10)
        page.evaluate(FILL_STORE)

    visitor.choose("History")
    visitor.press("Go back to here")
    expect(page.locator("#revisions .change")).to_have_count(3)
    assert visitor.saved_text() == DEMO_SPEECH.replace("stairs", "steps")

    visitor.keys("Escape")
    visitor.expect_failed_requests("ERR_INTERNET_DISCONNECTED")
    page.evaluate(FILL_STORE)
    page.context.set_offline(True)
    visitor.retype("ambulance", "doctor\n")
    expect(page.locator("#store-full")).to_be_visible()
    expect(page.locator("#unreachable .kept-here")).to_be_hidden()


def test_work_done_offline_outlives_the_page_and_is_sent_only_for_its_author(site, admin, visitor):
    page = visitor.page
    visitor.open_demo()
    workspace = page.url
    leave_freely(page)
    visitor.word("fifteen").click()
    visitor.hear_stop()
    visitor.expect_failed_requests("ERR_INTERNET_DISCONNECTED", "401", "403", "409")
    page.context.set_offline(True)
    visitor.keys("Enter")
    visitor.word("right").click()
    visitor.keys("F8")
    visitor.retype("stairs", "steps")
    visitor.expect_save_state("Not saved")
    # The requests of a closing page escape Chromium's pretended outage, so the login ends first.
    page.context.clear_cookies()
    page.goto("about:blank")
    page.context.set_offline(False)

    visitor.sign_in(site.add_user("browser-next-shift", team="Browsers"))
    page.goto(workspace)
    expect(visitor.word("stairs")).to_be_visible()
    assert visitor.saved_text() == DEMO_SPEECH

    page.goto("about:blank")
    page.context.clear_cookies()
    visitor.sign_in(admin)
    page.goto(workspace)
    assert visitor.saved_text() == DEMO_SPEECH.replace("stairs", "steps").replace(
        "fifteen", "fifty"
    )
    assert visitor.read("")["cant_tell"] == 1
    assert page.evaluate(STORED) == []


def test_typing_outlasts_a_network_failure_during_which_the_check_recuts_the_text(visit, site):
    # A team of its own has not had this recording heard, so its check takes a few seconds.
    visitor = visit(site, site.add_user("browser-scribe", team="Patchy network"))
    page = visitor.page
    unbroken = re.sub(r"[.,?]", "", DEMO_SPEECH).lower()
    visitor.upload(unbroken)
    visitor.expect_failed_requests("ERR_INTERNET_DISCONNECTED", "409")
    page.context.set_offline(True)

    visitor.retype("breakfast", "a light")
    visitor.expect_save_state("Not saved")
    wait_until(lambda: visitor.read("")["status"] == "ready", seconds=180)
    page.context.set_offline(False)
    visitor.wait_for_flags()
    page.keyboard.type(" lunch\n")

    assert visitor.saved_text() == unbroken.replace("breakfast", "a light lunch")
    assert page.locator(".turn").count() > 2


def test_unsent_text_never_lands_on_other_words_and_goes_with_its_conversation(visitor):
    page = visitor.page
    visitor.open_demo()
    workspace = page.url
    user = page.request.get("/api/v1/me/").json()["user"]["id"]
    segment = next(one for one in visitor.read("result/")["segments"] if "stairs" in one["text"])
    # As after a restore: the same ids once had other words, and one conversation is gone.
    # The drafts are plain JSON, as they were kept before they were encrypted.
    base = json.loads(json.dumps(segment).replace("coughing", "sneezing"))
    text = base["text"].replace("stairs", "steps")
    draft = {"base": base, "text": text, "origin": "typed", "played": [], "tried": []}
    for conversation in (visitor.read("")["id"], 999999):
        key = f"earmark.unsent.{user}.{conversation}.text.{segment['id']}"
        page.evaluate("entry => localStorage.setItem(...entry)", [key, json.dumps(draft)])

    page.goto(workspace)
    visitor.expect_save_state("Not saved")
    assert (
        " ".join(segment["text"] for segment in visitor.read("result/")["segments"]) == DEMO_SPEECH
    )
    wait_until(lambda: len(page.evaluate(STORED)) == 1, seconds=5)
    assert "sneezing" not in page.evaluate("JSON.stringify(localStorage)")
