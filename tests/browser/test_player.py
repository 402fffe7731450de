import re
from pathlib import Path
from statistics import median

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser import long_recording as long
from tests.browser.uploading import api_client, upload_files
from tests.live_site import CLIP, wait_until

HERE = Path(__file__).parent
AUDIO = "document.querySelector('audio')"
LEFT, CENTRE, RIGHT = 1, 2, 4


@pytest.fixture(scope="module")
def account(site):
    return site.add_user("browser-listener", role="admin", team="Listeners")


@pytest.fixture(scope="module")
def api(browser, site, account):
    return api_client(browser, site, account)


@pytest.fixture(scope="module")
def ids(api, tmp_path_factory):
    """The long recording and a short one. No test waits for their checks."""
    folder = tmp_path_factory.mktemp("long")
    long.write_long_recording(audio := folder / "long.mp3")
    long.write_its_transcript(transcript := folder / "long.json")
    ids = {
        "long": upload_files(api, "Long", audio, transcript),
        "short": upload_files(api, "Short", CLIP, CLIP.with_suffix(".txt")),
    }
    urls = [f"conversations/{each}/" for each in ids.values()]
    wait_until(lambda: all(api.get(url).json()["audio_ready"] for url in urls), 180)
    yield ids
    for url in urls:
        api.delete(url)


@pytest.fixture
def listener(visit, site, account, api, ids):
    """At the long recording, with the default settings."""
    api.patch("me/preferences/", data={"player": None, "keys": None})
    visitor = visit(site, account, viewport={"width": 900, "height": 800})
    for script in ("ear.js", "pedal.js"):
        visitor.page.add_init_script(path=HERE / script)
    open_workspace(visitor.page, ids["long"])
    return visitor


@pytest.fixture
def page(listener):
    return listener.page


def open_workspace(page, conversation_id):
    page.goto(f"/conversations/{conversation_id}/")
    until(page, "performance.getEntriesByName('earmark-ready').length")


def until(page, condition, seconds=15):
    page.wait_for_function(f"() => {condition}", timeout=seconds * 1000)


def audio(page, member):
    return page.evaluate(f"{AUDIO}.{member}")


def play_from(page, seconds):
    until(page, f"{AUDIO}.readyState > 0")  # before that, Chromium counts a seek as played
    page.evaluate(f"{AUDIO}.currentTime = {seconds}")
    if audio(page, "paused"):
        page.keyboard.press("Space")


def play_until(page, seconds):
    until(page, f"{AUDIO}.currentTime > {seconds}")


def change_settings(page, **settings):
    page.get_by_role("button", name="Speed and sound").click()
    panel = page.get_by_role("dialog", name="Speed and sound")
    for name, value in settings.items():
        if name == "speed":
            panel.get_by_label("Speed").fill(str(value))
        else:
            panel.locator(
                f"[name={name}]" + (f"[value='{value}']" if value is not True else "")
            ).check()
    page.keyboard.press("Escape")


def reported(page, first, last):
    """The ranges between two times that the server has recorded as played."""
    with page.expect_response("**/played/"):
        page.keyboard.press("Space")
    page.reload()
    ranges = page.locator("#workspace-data").evaluate("e => JSON.parse(e.textContent).played")
    return [(start, end) for start, end in ranges if first <= start <= last]


def click_just_before(page, seconds):
    """Comes near on the overview, and then exactly on the close-up."""
    box = page.get_by_role("slider", name="Position").bounding_box()
    page.mouse.click(box["x"] + box["width"] * seconds / long.DURATION_S, box["y"] + 10)
    box = page.locator(".close-up").bounding_box()
    while abs(gap := seconds - 0.6 - audio(page, "currentTime")) > 0.05:
        page.mouse.click(box["x"] + box["width"] / 2 + 80 * max(-3, min(3, gap)), box["y"] + 30)


@pytest.mark.parametrize("beep_s", long.BEEPS_S)
def test_sound_waveform_and_playhead_agree_far_into_a_stereo_variable_bitrate_mp3(page, beep_s):
    click_just_before(page, beep_s)
    page.evaluate("ear.attach()")
    assert page.evaluate("ear.drawnSecondsAgo()") == pytest.approx(
        audio(page, "currentTime") - beep_s, abs=0.03
    )
    lags = []
    for _ in range(3):
        play_from(page, beep_s - 0.6)
        lags.append(page.evaluate("ear.nextBeepLag()"))
    assert abs(median(lags)) < 0.05
    expect(page.locator("#position")).to_contain_text(f"{beep_s // 60}:0")


def test_the_sound_comes_no_later_after_ten_rewinds(page):
    beep_s = long.BEEPS_S[0]
    click_just_before(page, beep_s)
    page.evaluate("ear.attach()")
    page.keyboard.press("Space")
    lags = [page.evaluate("ear.nextBeepLag()")]
    box = page.locator(".close-up").bounding_box()
    for _ in range(10):
        back_s = audio(page, "currentTime") - beep_s + 0.7
        page.mouse.click(box["x"] + box["width"] / 2 - 80 * back_s, box["y"] + 30)
        lags.append(page.evaluate("ear.nextBeepLag()"))
    assert abs(median(lags[:3])) < 0.05
    assert abs(median(lags[-3:])) < 0.05


def test_pause_works_after_hasty_keys_and_only_one_recording_plays(page, ids):
    page.evaluate(f"{AUDIO}.currentTime = {long.LOUD_TONE_S}")
    page.keyboard.press("Shift")
    page.evaluate("ear.attach()")
    for _ in range(10):
        for key in ("Space", "PageDown", "Space", "PageUp"):
            page.keyboard.press(key)
    assert audio(page, "paused")
    play_from(page, long.LOUD_TONE_S)
    until(page, "ear.peak() > 0.5")
    page.keyboard.press("Space")
    until(page, "ear.peak() === 0")
    assert audio(page, "currentTime") < long.LOUD_TONE_S + long.TONE_LENGTH_S

    page.keyboard.press("Space")
    other = page.context.new_page()
    open_workspace(other, ids["short"])
    assert not audio(page, "paused")
    other.keyboard.press("Space")
    expect(page.locator(".play")).to_have_accessible_name("Play")
    assert not audio(other, "paused")


def test_the_end_of_a_long_segment_is_replayed_by_keyboard_without_its_pause(page):
    play_from(page, long.SEGMENT_END_S - 0.2)
    page.evaluate("ear.attach()")
    play_until(page, long.SEGMENT_END_S)
    page.keyboard.press("PageUp")
    page.keyboard.press("PageUp")
    until(page, f"ear.peak() > 0.05 && {AUDIO}.currentTime < {long.SPEECH_S + 2}")
    assert audio(page, "played.start(0)") > long.SPEECH_S - 2


def test_two_hours_and_then_another_recording_are_never_held_in_memory(browser, page, ids):
    for name in ("short", "long"):
        open_workspace(page, ids[name])
    play_from(page, long.DURATION_S - 10)
    play_until(page, long.DURATION_S - 9.5)
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    renderers = [psutil.Process(each["id"]) for each in processes if each["type"] == "renderer"]
    # The samples alone would be 230 MB undecoded, on top of what any page takes.
    assert max(each.memory_info().rss for each in renderers) < 300e6


@pytest.mark.parametrize("speed", [0.5, 2.5])
def test_speed_leaves_the_pitch_alone(page, speed):
    change_settings(page, speed=speed)
    page.evaluate("ear.attach()")
    play_from(page, long.LOUD_TONE_S)
    play_until(page, long.LOUD_TONE_S + 0.5 * speed)
    assert page.evaluate("ear.pitch()") == pytest.approx(long.PITCH_HZ, rel=0.02)
    assert audio(page, "playbackRate") == speed


def test_the_boost_raises_a_faint_sound_and_does_not_clip_a_loud_one(page):
    change_settings(page, boost=20)
    play_from(page, long.FAINT_TONE_S)
    until(page, f"ear.peak() > {8 * long.FAINT}")
    play_from(page, long.LOUD_TONE_S - 0.3)
    peaks = []
    while audio(page, "currentTime") < long.LOUD_TONE_S + 0.7:
        peaks.append(page.evaluate("ear.peak()"))
    assert 0.5 < max(peaks) < 1


def test_skipping_silence_plays_a_faint_sound_and_counts_nothing_that_it_skips(page):
    change_settings(page, skipSilence=True, speed=2.5)
    tone_end_s = long.FAINT_TONE_S + long.TONE_LENGTH_S
    play_from(page, long.FAINT_TONE_S - 20)
    until(page, f"{AUDIO}.currentTime > {long.BEEPS_S[0] - 1}", seconds=8)
    settling, tone = reported(page, long.FAINT_TONE_S - 21, tone_end_s)
    assert settling[1] < long.FAINT_TONE_S - 15
    assert long.FAINT_TONE_S - 1 < tone[0] < long.FAINT_TONE_S
    assert tone_end_s < tone[1] < tone_end_s + 3


def test_skipping_silence_plays_a_flagged_gap_and_a_word_too_faint_to_see(page, api, ids):
    # The check may not have ended, so the page is given a result with both in utter silence.
    result = api.get(f"conversations/{ids['long']}/result/").json()
    segment = result["segments"][0]
    words = [
        segment["words"][0] | {"id": start, "start": start, "end": start + 0.4}
        for start in (500, 504, 520)
    ]
    gap = {"id": 1, "first_word": 1, "word_count": 0, "start": 500.4, "end": 504, "group": None}
    gap |= {"severity": "major", "reason": "Missing speech", "suggestions": [], "verdict": None}
    text = " ".join(word["text"] for word in words)
    segment |= {"start": 500, "end": 521, "text": text, "words": words, "flags": [gap], "terms": []}
    page.route("**/result/", lambda route: route.fulfill(json=result | {"segments": [segment]}))
    open_workspace(page, ids["long"])

    change_settings(page, skipSilence=True, speed=2.5)
    play_from(page, 480)
    until(page, f"{AUDIO}.currentTime > {long.BEEPS_S[0] - 1}", seconds=8)
    around_gap, around_word = reported(page, 490, 530)
    assert around_gap[0] < 500 < 504.4 < around_gap[1]
    assert 519 < around_word[0] < 520 < 520.4 < around_word[1]


def test_seeks_muted_sound_and_absurd_speeds_do_not_count_as_heard(page):
    play_from(page, 4000)
    play_until(page, 4000.4)
    page.keyboard.press("PageDown")
    play_until(page, audio(page, "currentTime") + 0.4)
    play_from(page, 4100)
    play_until(page, 4100.4)
    page.evaluate(f"{AUDIO}.muted = true")
    play_from(page, 4200)
    play_until(page, 4200.4)
    page.evaluate(f"Object.assign({AUDIO}, {{ playbackRate: 8, muted: false }})")
    play_until(page, 4203)
    page.evaluate(f"{AUDIO}.playbackRate = 1")
    play_from(page, 4300)
    play_until(page, 4300.4)

    ranges = reported(page, 3999, 4201)
    assert [start for start, _ in ranges] == pytest.approx([4000, 4003.5, 4100], abs=1)
    assert all(0.3 < end - start < 2 for start, end in ranges)


def test_resuming_steps_back_but_playing_after_a_seek_does_not(page):
    change_settings(page, stepBack=3)
    page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    page.keyboard.press("Space")
    play_until(page, 6.2)
    page.keyboard.press("Space")
    assert audio(page, "played.start(0)") == pytest.approx(6, abs=0.01)
    paused_at = audio(page, "currentTime")
    page.keyboard.press("Space")
    until(page, f"{AUDIO}.played.start(0) < 5.9")
    assert audio(page, "played.start(0)") == pytest.approx(paused_at - 3, abs=0.1)


def test_a_simulated_pedal_plays_while_held_and_steps(listener, page, ids):
    listener.press("Speed and sound")
    listener.assert_accessible()
    listener.press("Connect")
    expect(page.locator("#pedal-state")).to_contain_text("Connected")
    open_workspace(page, ids["long"])
    page.keyboard.press("Shift")

    def tread(*reports):
        page.evaluate("reports => reports.forEach(pedal.report)", reports)

    tread(RIGHT, 0, RIGHT, 0, LEFT, 0)
    assert audio(page, "currentTime") == pytest.approx(3, abs=0.001)
    tread(CENTRE)
    play_until(page, 3.2)
    tread(CENTRE | RIGHT, CENTRE)
    assert audio(page, "currentTime") > 6
    assert not audio(page, "paused")
    tread(0)
    assert audio(page, "paused")
    tread(CENTRE)
    page.evaluate("pedal.unplug()")
    assert audio(page, "paused")


def test_keys_are_remapped_without_conflicts_and_follow_the_user(
    visit, site, account, listener, page, ids
):
    page.keyboard.press("F1")
    sheet = page.get_by_role("dialog", name="Keys")
    sheet.get_by_role("button", name=re.compile("for Forward 3 seconds")).press("Enter")
    for key, refusal in {
        "f": "types text",
        "PageUp": "already the key for “Back 3 seconds”",
        "Control+c": "belongs to the browser",
        "Shift+Home": "needed while typing",
    }.items():
        page.keyboard.press(key)
        expect(sheet.locator(".key-message")).to_contain_text(refusal)
    listener.assert_accessible()
    with page.expect_response("**/preferences/"):
        page.keyboard.press("Control+j")
    page.keyboard.press("Escape")
    with page.expect_response("**/preferences/"):
        page.keyboard.press("Alt+ArrowUp")

    elsewhere = visit(site, account).page
    open_workspace(elsewhere, ids["long"])
    for key in ("Control+j", "PageDown", "Control+j"):
        elsewhere.keyboard.press(key)
    expect(elsewhere.locator("#position")).to_have_text("0:06")
    expect(elsewhere.get_by_role("button", name="Speed and sound")).to_contain_text("1.1")
