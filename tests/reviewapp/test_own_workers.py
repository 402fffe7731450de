"""A command that waits on a stopped site runs workers of its own."""

import re
import shutil
import subprocess
import sys

from tests.live_site import CLIP, new_site

LEAVE_WITHOUT_A_WORD = "from reviewapp.jobs.presence import Pulse; Pulse('checks').beat()"


def test_it_does_the_work_and_leaves_no_worker_counted_as_alive(tmp_path):
    (folder := tmp_path / "visits").mkdir()
    for file in (CLIP, CLIP.with_suffix(".txt")):
        shutil.copy(file, folder)
    with new_site(tmp_path) as site:
        site.add_user("ann", "admin")
        shell = [sys.executable, "manage.py", "shell", "--command", LEAVE_WITHOUT_A_WORD]
        subprocess.run(shell, env=site.environment, check=True)
        done = site.run("ingest", str(folder), "--wait")
        assert done.returncode == 0, done.stderr
        assert "this command does the work" in done.stdout + done.stderr
        assert re.search(r"Nothing is running for:.* checks", site.run("doctor").stdout)
