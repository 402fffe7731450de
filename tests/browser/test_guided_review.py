import json
import re

from playwright.sync_api import expect

from tests.browser.visitor import DEMO_SPEECH, DEMO_TEXT, demo_ending

MISHEARD = ("right", "civil court", "Missing speech", "fifteen")


def verdicts(visitor):
    visitor.expect_save_state("Saved")
    segments = visitor.read("result/")["segments"]
    marks = (mark for segment in segments for mark in segment["flags"] + segment["terms"])
    return [mark["verdict"] for mark in marks if mark["verdict"]]


def test_a_whole_conversation_is_reviewed_by_keyboard_with_one_key_for_each_stop(visitor):
    page = visitor.page
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visitor.open_demo()
    workspace, left = page.url, page.locator("#stops-left")
    visitor.assert_accessible()

    visitor.keys("ArrowDown")
    stops = []
    while page.locator(".flag-words").count():
        count = left.inner_text()
        stops.append(page.locator(".flag-words").inner_text())
        visitor.hear_stop()
        visitor.keys("Enter" if stops[-1] in MISHEARD else "ArrowRight")
        expect(left).not_to_have_text(count)
    expect(page.get_by_role("heading", name="No stops left")).to_be_visible()
    assert [stop for stop in stops if stop in MISHEARD] == list(MISHEARD)
    assert {"prednisolone", "allergic"} <= set(stops)
    expect(page.locator("#heard")).to_have_text(re.compile(r"^[1-3]?\d%$"))
    expect(page.locator("#heard")).not_to_have_text("0%")

    visitor.keys("F9")
    expect(page.locator("#remark")).to_have_text("Copied.")
    copied = page.evaluate("navigator.clipboard.readText()")
    for correction in (
        "the left side",
        "take Symbicort twice",
        "I am not allergic",
        "take fifty milligrams",
    ):
        assert correction in copied
    assert verdicts(visitor).count("keep") >= len(stops) - len(MISHEARD)

    visitor.keys("F10")
    expect(page).not_to_have_url(workspace)
    page.goto(workspace)
    assert visitor.read("")["status"] == "done"


def test_a_critical_flag_cannot_be_kept_or_accepted_before_it_has_played(visitor):
    page = visitor.page
    visitor.open_demo()
    page.locator("audio").evaluate("audio => audio.muted = true")
    visitor.word("fifteen").click()
    visitor.keys("ArrowRight", "Enter")
    expect(page.locator("#remark")).to_have_text("Hear it first.")
    visitor.expect_stop("fifteen")
    assert (visitor.saved_text(), verdicts(visitor)) == (DEMO_SPEECH, [])

    page.locator("audio").evaluate("audio => audio.muted = false")
    # A replay keeps the stop, however long the reviewer has been thinking about it.
    page.evaluate("() => { const at = performance.now(); performance.now = () => at + 60_000; }")
    visitor.keys("ArrowLeft")
    visitor.hear_stop()
    page.evaluate("delete performance.now")
    visitor.expect_stop("fifteen")
    visitor.assert_accessible()
    visitor.keys("Enter")
    assert "take fifty milligrams" in visitor.saved_text()


def test_a_drug_in_the_place_of_another_takes_a_deliberate_choice(visitor):
    page = visitor.page
    visitor.open_demo(DEMO_TEXT.replace("prednisolone", "propranolol"))
    visitor.word("propranolol").click()
    visitor.hear_stop()
    visitor.keys("Enter")
    expect(page.locator("#remark")).to_contain_text("Nothing is preselected")
    assert "of propranolol every" in visitor.saved_text()

    visitor.keys("Shift+ArrowDown")
    chosen = page.locator(".suggestion.primary strong").inner_text()
    visitor.keys("Enter")
    assert f"of {chosen} every" in visitor.saved_text()


def test_typing_replaces_the_flagged_words_and_edits_and_verdicts_can_be_undone(visitor):
    page = visitor.page
    visitor.open_demo()
    visitor.word("right").click()
    visitor.keys("F8")
    assert verdicts(visitor) == ["cant_tell"]
    visitor.word("fifteen").click()
    page.keyboard.type("25 mg or 50\n")
    assert "take 25 mg or 50 milligrams" in visitor.saved_text()

    visitor.keys("Control+z")
    visitor.expect_stop("fifteen")
    visitor.keys("Control+z")
    visitor.expect_stop("right")
    assert (visitor.saved_text(), verdicts(visitor)) == (DEMO_SPEECH, [])
    visitor.keys("Control+y", "Control+y")
    expect(page.locator("#transcript")).to_contain_text("25 mg or 50")
    assert verdicts(visitor) == ["cant_tell"]


def test_the_pass_can_take_the_riskiest_first_and_stop_at_minor_flags(visitor):
    page = visitor.page
    visitor.open_demo(
        DEMO_TEXT.replace("What brings you in today", "What brings you inn to the day")
    )
    rows = page.locator("#stop-list .flag-row")
    severities = "rows => rows.map(row => row.dataset.severity)"
    by_time = rows.evaluate_all(severities)
    page.get_by_label("Riskiest first").check()
    page.get_by_label("Stop at minor flags").check()
    try:
        assert rows.count() > len(by_time)
        unflagged = [tone for tone in rows.evaluate_all(severities) if tone in ("term", "doubt")]
        assert unflagged == ["term"] * by_time.count("term") + ["doubt"] * by_time.count("doubt")
        expect(page.locator(".flag-card")).to_contain_text(f"{by_time.count('doubt')} probably")
        for _ in range(by_time.count("critical")):
            visitor.keys("ArrowDown")
            expect(page.locator(".flag-card .severity")).to_have_text("Critical")
        visitor.keys("ArrowDown")
        expect(page.locator(".flag-card .severity")).not_to_have_text("Critical")
    finally:  # The account is shared with other tests.
        for label in ("Riskiest first", "Stop at minor flags"):
            with page.expect_response("**/preferences/"):
                page.get_by_label(label).uncheck()


def test_a_fix_is_offered_where_the_same_mishearing_recurs(visitor):
    page = visitor.page
    visitor.open_demo(DEMO_TEXT.replace("asthma", "plasma"))
    page.locator(".flag", has_text="plasma").first.click()
    page.keyboard.type("bronchial asthma\n")
    visitor.word("plasma").click()
    expect(page.locator(".suggestion.primary strong")).to_have_text("bronchial asthma")
    visitor.hear_stop()
    visitor.keys("Enter")
    assert visitor.saved_text() == DEMO_SPEECH.replace("asthma", "bronchial asthma")


def test_the_recheck_catches_a_slip_and_the_pass_goes_there_next(visitor):
    page = visitor.page
    visitor.open_demo(DEMO_TEXT.replace("fifteen", "fifty"))
    visitor.retype("fifty", "15\n")
    expect(page.locator("#slips")).to_contain_text("“15” at 0:48", timeout=60_000)
    visitor.assert_accessible()

    visitor.keys("ArrowDown")
    visitor.expect_stop("15")
    page.keyboard.type("50\n")
    expect(page.locator("#slips")).to_be_hidden()
    assert "take 50 milligrams of" in visitor.saved_text()


def test_a_run_of_invented_words_over_silence_goes_in_one_step_and_real_thanks_stay(visitor):
    page = visitor.page
    real = "I will see you again in two days. Thank you, doctor."
    segments = [{"start": 0, "end": 5, "text": real}]
    segments += [{"start": start, "end": start + 1, "text": "you"} for start in (10, 40, 70)]
    visitor.upload(
        json.dumps({"segments": segments}), "silence.wav", demo_ending(5, silence_seconds=70)
    )
    visitor.wait_for_flags()
    invented = page.locator(".flag .word", has_text=re.compile("^you$"))
    expect(invented).to_have_count(3)

    invented.first.click()
    visitor.hear_stop()
    visitor.keys("Shift+Enter")
    assert visitor.saved_text().strip() == real
