import re
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.live_site import CLIP, wait_until

MANAGE = Path(__file__).parents[2] / "manage.py"
# A sound recording gives the workers no cause to fail.
FAIL_ITS_CHECK = """
from django.utils import timezone
job = Conversation.objects.get(team__name="Operators").check_job
job.state, job.error, job.finished_at = "failed", "<b>It broke.</b>", timezone.now()
job.save()
"""


def test_an_admin_sees_a_failure_arrive_and_retries_it(visit, site):
    visitor = visit(site, site.add_user("operator", role="admin", team="Operators"))
    page = visitor.page
    visitor.upload(CLIP.with_suffix(".txt").read_text(), audio=CLIP.read_bytes())
    visitor.wait_for_flags()
    wait_until(lambda: page.request.get("/readyz").ok)
    page.goto("/settings/jobs/")
    expect(page.get_by_role("row", name=re.compile(r"Webhooks \d+ live"))).to_be_visible()

    shell = [sys.executable, MANAGE, "shell", "--command", FAIL_ITS_CHECK]
    subprocess.run(shell, env=site.environment, check=True)
    failed = page.get_by_role("region", name="Failed")
    expect(failed).to_contain_text("<b>It broke.</b>")
    visitor.assert_accessible()
    failed.get_by_role("button", name="Retry job").click()
    expect(page.get_by_role("status").filter(has_text="is in its queue")).to_be_visible()
    expect(failed).to_contain_text("None")
