"""A person at a browser, and what they do in more than one test."""

import base64
import io
import wave
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

from detector.audio.playback import write_playback_copy

ROOT = Path(__file__).parents[2]
AXE = ROOT / "frontend/node_modules/axe-core/axe.min.js"
DEMO_FILES = ROOT / "reviewapp/demo_files"
DEMO_AUDIO = (DEMO_FILES / "consultation.ogg").read_bytes()
DEMO_TEXT = (DEMO_FILES / "consultation.txt").read_text()
DEMO_SPEECH = " ".join(line.split(": ", 1)[1] for line in DEMO_TEXT.splitlines())
CHECK_MS = 180_000  # the first check loads the model

_FILES = """files => {
    const transfer = new DataTransfer();
    for (const [name, content] of Object.entries(files)) {
        transfer.items.add(new File([Uint8Array.from(atob(content), c => c.charCodeAt(0))], name));
    }
    return transfer;
}"""
_VIOLATIONS = """async () => {
    const rules = { "target-size": { enabled: true } };
    const { violations } = await axe.run({ preload: false, rules });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}"""


def demo_ending(seconds, silence_seconds):
    """A WAV file of the demo's last seconds, and then silence."""
    whole, cut = io.BytesIO(), io.BytesIO()
    write_playback_copy(io.BytesIO(DEMO_AUDIO), "demo", whole)
    whole.seek(0)
    with wave.open(whole) as source, wave.open(cut, "wb") as target:
        target.setparams(source.getparams())
        rate = source.getframerate()
        source.setpos(source.getnframes() - seconds * rate)
        target.writeframes(source.readframes(seconds * rate) + bytes(2 * rate * silence_seconds))
    return cut.getvalue()


class Visitor:
    def __init__(self, context, site):
        self.page = context.new_page()
        self.faults = []
        self._origins = (site.url + "/",)
        self._expected_failures = []
        context.on("request", self._note_request)
        context.on("console", self._note_message)
        context.on("weberror", lambda error: self.faults.append(str(error.error)))
        # Playwright catches file dialogs only a moment after it is asked to: too late for a key.
        self.page.on("filechooser", lambda chooser: None)

    def expect_failed_requests(self, *causes):
        """Chromium logs each failed request as an error, also when a test provokes it."""
        self._expected_failures += causes

    def sign_in(self, account):
        self.page.goto("/accounts/login/")
        self.give_password(account)
        expect(self.page.get_by_role("heading", name="Conversations")).to_be_visible()

    def give_password(self, account):
        self.page.get_by_label("Username").fill(account.name)
        self.page.get_by_label("Password").fill(account.password)
        self.press("Sign in")

    def trust(self, url):
        """Another site, to which a page may send its visitor."""
        self._origins += (url + "/",)

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def drop(self, files):
        encoded = {name: base64.b64encode(content).decode() for name, content in files.items()}
        transfer = self.page.evaluate_handle(_FILES, encoded)
        for event in ("dragover", "drop"):
            self.page.dispatch_event("main", event, {"dataTransfer": transfer})

    def upload(self, text=DEMO_TEXT, audio_name="visit.ogg", audio=DEMO_AUDIO):
        """Ends in the workspace, perhaps before the check does."""
        self.page.goto("/conversations/upload/")
        self.drop({"visit.txt": text.encode(), audio_name: audio})
        self.press("Upload and check")
        self.page.locator(".word").first.wait_for()

    def wait_for_flags(self):
        expect(self.page.locator(".flag").first).to_be_attached(timeout=CHECK_MS)
        self.wait_until_ready()

    def wait_until_ready(self):
        self.page.wait_for_function("() => performance.getEntriesByName('earmark-ready').length")

    def open_demo(self, text=DEMO_TEXT):
        self.upload(text)
        self.wait_for_flags()

    def keys(self, *keys):
        self.page.wait_for_load_state()  # a page shows its text before its script hears keys
        for key in keys:
            self.page.keyboard.press(key)

    def choose(self, name):
        self.press("More")
        self.page.locator("#menu").get_by_text(name).click()

    def word(self, text):
        return self.page.locator(".word", has_text=text).first

    def hear_stop(self):
        expect(self.page.locator(".flag-card")).not_to_contain_class("unheard")

    def expect_stop(self, words):
        expect(self.page.locator(".flag-words")).to_have_text(words)

    def saved_text(self):
        self.expect_save_state("Saved")
        return " ".join(segment["text"] for segment in self.read("result/")["segments"])

    def read(self, resource):
        """What the server has of the conversation that is open."""
        path = urlsplit(self.page.url).path
        return self.page.request.get(f"/api/v1{path}{resource}").json()

    def retype(self, word, text):
        """Leaves the editor open."""
        self.word(word).dblclick()
        self.page.keyboard.type(text)

    def expect_save_state(self, text):
        expect(self.page.locator(".save-state")).to_have_text(text)

    def export(self):
        with self.page.expect_download() as download:
            self.choose("Export text")
        return download.value.path().read_text()

    def assert_accessible(self):
        self.page.evaluate(AXE.read_text())
        for scheme in ("dark", "light"):
            self.page.emulate_media(color_scheme=scheme)
            assert self.page.evaluate(_VIOLATIONS) == []

    def _note_request(self, request):
        # Chromium draws the icons of its own controls from data: URLs.
        if not request.url.startswith((*self._origins, "data:")):
            self.faults.append(f"request to {request.url}")

    def _note_message(self, message):
        # A page asks after its session by the clock, so also during an outage that a test makes.
        is_by_the_clock = message.location["url"].endswith("/api/v1/me/session/")
        expected = message.text.startswith("Failed to load resource") and (
            is_by_the_clock or any(cause in message.text for cause in self._expected_failures)
        )
        if message.type == "error" and not expected:
            self.faults.append(f"{message.text} ({message.location['url']})")
