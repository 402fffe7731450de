import json
import re
import subprocess
from base64 import b64decode
from contextlib import contextmanager, suppress
from urllib.request import urlopen

from playwright.sync_api import expect

from tests.browser.visitor import DEMO_SPEECH
from tests.identity_provider import environment_for, running_provider
from tests.live_site import EARMARK, Site, wait_until
from tests.ports import free_ports

# The page's clock then stands still, however slow the machine is.
LET_TIME_PASS = "seconds => { const then = Date.now() + 1000 * seconds; Date.now = () => then; }"
POSITION = "() => document.querySelector('audio').currentTime"


def test_an_idle_page_warns_hides_its_text_and_comes_back_with_every_edit(visit, site):
    scribe = site.add_user("idle-scribe", team="Idle")
    visitor = visit(site, scribe)
    page, warning = visitor.page, visitor.page.locator("#idle-warning")
    visitor.open_demo()
    visitor.expect_failed_requests("ERR_INTERNET_DISCONNECTED", "401")
    page.context.set_offline(True)  # so that the edit waits, and the page goes by its own clock
    visitor.retype("ambulance", "taxi")
    visitor.expect_save_state("Not saved")
    page.evaluate("document.querySelector('audio').pause()")

    page.evaluate(LET_TIME_PASS, 14 * 60 + 1)
    expect(warning).to_be_visible()
    visitor.press("Stay signed in")
    expect(warning).to_be_hidden()

    page.evaluate(LET_TIME_PASS, 16 * 60)
    expect(page.get_by_role("heading", name="You are signed out")).to_be_visible()
    expect(visitor.word("stairs")).to_be_hidden()
    stored = page.evaluate("Object.values(localStorage)")
    assert stored
    assert not any(
        b"ambulance" in b64decode(entry.removeprefix("1:"), validate=True) for entry in stored
    )
    position = page.evaluate(POSITION)

    page.context.clear_cookies()  # as the server has ended the session by now
    page.context.set_offline(False)
    page.evaluate(LET_TIME_PASS, 10)
    expect(page).to_have_url(re.compile("/accounts/login/"))
    visitor.give_password(scribe)
    visitor.wait_for_flags()
    assert visitor.saved_text() == DEMO_SPEECH.replace("ambulance", "taxi")
    expect(page.locator("#transcript .current")).to_contain_text("taxi")
    assert abs(page.evaluate(POSITION) - position) < 0.01
    assert page.evaluate("Object.values(localStorage)") == []


def test_single_sign_on_gets_past_the_content_security_policy(visit, site):
    (port,) = free_ports(1)
    door = Site(site.home, site.environment | {"EARMARK_PORT": str(port)})
    with running_provider(door.url) as issuer:
        door.environment |= environment_for(issuer, "leads=qa@Single sign-on")
        with web_server(door):
            visitor = visit(door)
            visitor.trust(issuer)
            page = visitor.page
            page.goto("/accounts/me/")
            page.get_by_role("link", name="Use single sign-on").click()
            page.get_by_label("Subject").fill("17")
            claims = {"preferred_username": "sso-lead", "groups": ["leads"]}
            page.get_by_label("Claims").fill(json.dumps(claims))
            visitor.press("Authorise")
            expect(page.get_by_role("main")).to_contain_text("sso-lead, QA lead")
            visitor.assert_accessible()


@contextmanager
def web_server(site):
    def answers():
        assert server.poll() is None
        with suppress(OSError), urlopen(f"{site.url}/healthz"):
            return True

    with subprocess.Popen([EARMARK, "web"], env=site.environment) as server:
        try:
            wait_until(answers, seconds=120)
            yield
        finally:
            server.terminate()
