from playwright.sync_api import expect

from tests.browser.uploading import api_client, upload_files
from tests.browser.visitor import CHECK_MS, DEMO_AUDIO, DEMO_FILES, DEMO_TEXT
from tests.live_site import PASSWORD, running_site


def test_the_printed_link_makes_the_first_admin_once(visit, tmp_path):
    with running_site(tmp_path) as site:
        visitor = visit(site)
        page = visitor.page
        page.goto(site.first_admin_link)
        visitor.assert_accessible()
        page.get_by_label("Username").fill("first")
        for field in page.get_by_label("Password").all():
            field.fill(PASSWORD)
        visitor.press("Create account")
        expect(page.get_by_role("banner")).to_contain_text("first · Admin")
        expect(page.get_by_role("button", name="Try the demo")).to_be_visible()
        visitor.assert_accessible()

        visitor.press("Sign out")
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
        visitor.assert_accessible()
        visitor.expect_failed_requests("404")
        page.goto(site.first_admin_link)
        expect(page.get_by_role("heading")).to_have_text("This link no longer works")
        visitor.assert_accessible()


def test_a_bad_file_is_named_with_its_cause_and_the_rest_of_the_form_is_kept(visitor):
    page = visitor.page
    visitor.expect_failed_requests("400")
    page.goto("/conversations/upload/")
    page.get_by_text("Optional details").click()
    page.get_by_label("Title").fill("Tuesday clinic")
    visitor.drop({"silent.mp3": b"", "visit.txt": DEMO_TEXT.encode()})
    visitor.press("Upload and check")

    recording = page.get_by_label("Recording")
    expect(recording).to_have_accessible_description("silent.mp3: the file is empty")
    expect(recording).to_be_focused()
    visitor.assert_accessible()

    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Space")
    chooser.value.set_files({"name": "visit.ogg", "mimeType": "audio/ogg", "buffer": DEMO_AUDIO})
    visitor.press("Upload and check")
    expect(page.get_by_role("heading", level=1)).to_have_text("Tuesday clinic")
    expect(page.get_by_label("Transcript")).to_contain_text("What brings you in today?")


def test_another_recordings_transcript_never_looks_clean(visitor):
    page = visitor.page
    recipe = "Warm the oil in a wide pan, add the onions, and stir them until they turn golden."
    visitor.upload(recipe, audio_name="mismatch.ogg")
    expect(page.get_by_role("alert")).to_contain_text("another recording", timeout=CHECK_MS)
    expect(page.get_by_role("heading", name="Not a clean result")).to_be_visible()
    page.goto("/")
    expect(page.get_by_role("row", name="mismatch")).to_contain_text("another recording")


def test_the_list_follows_a_check_and_an_admin_can_delete_from_it(visitor, browser, site, admin):
    page = visitor.page
    files = (DEMO_FILES / "consultation.ogg", DEMO_FILES / "consultation.txt")
    upload_files(api_client(browser, site, admin), "to be deleted", *files)  # so nobody claims it
    page.goto("/")
    row = page.get_by_role("row", name="to be deleted")
    expect(row).to_contain_text("Ready", timeout=CHECK_MS)
    expect(row).to_contain_text("critical")
    visitor.assert_accessible()

    row.get_by_role("link", name="Delete to be deleted").click()
    expect(page.get_by_text("Deleting cannot reach")).to_be_visible()
    visitor.assert_accessible()
    visitor.press("Delete for good")
    expect(page.get_by_role("status")).to_have_text("The conversation was deleted.")
    expect(row).to_have_count(0)

    visitor.expect_failed_requests("404")
    page.go_back()
    expect(page.get_by_role("heading")).to_have_text("There is nothing here")
    visitor.assert_accessible()
