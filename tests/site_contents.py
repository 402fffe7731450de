"""All that a site holds, as values that are equal when two sites are.

`python -m tests.site_contents` prints it for the site that the environment names.
"""

import hashlib
import io
import json
import logging
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import django
from django.apps import apps
from django.db import transaction
from django.test import override_settings

_OF_THE_MOMENT = ("sessions.Session", "jobs.Presence")


def contents_of(site):
    command = [sys.executable, "-m", __name__]
    root = Path(__file__).parents[1]
    return json.loads(subprocess.check_output(command, env=site.environment, cwd=root))


@override_settings(ALLOWED_HOSTS=["testserver"])
def contents():
    with transaction.atomic():
        found = {"rows": _rows(), "files": _files(), "answers": _answers()}
        transaction.set_rollback(True)  # each export is logged
    return json.loads(json.dumps(found, default=str))


def _rows():
    return {
        model._meta.label: sorted(model._base_manager.values(), key=_by_key(model))
        for model in apps.get_models(include_auto_created=True)
        if model._meta.label not in _OF_THE_MOMENT
    }


def _by_key(model):
    return lambda row: row[model._meta.pk.attname]


def _files():
    from reviewapp.common.files import open_stored
    from reviewapp.operations.stored import stored_names

    def digest(name):
        with open_stored(name) as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    return {name: digest(name) for name in stored_names()}


def _answers():
    from rest_framework.test import APIClient

    from reviewapp.accounts.models import User
    from reviewapp.conversations.models.conversation import Conversation

    admin, client = User.objects.filter(role="admin").earliest("pk"), APIClient()
    client.force_authenticate(admin)

    def get(path):
        response = client.get(f"/api/v1/{path}")
        assert response.status_code == 200, path
        return response.getvalue()

    answers = {path: json.loads(get(path)) for path in ("models/", "models/promotions/")}
    for pk in Conversation.objects.visible_to(admin).values_list("pk", flat=True)[:10]:
        for path in ("export/?to=txt", "export/?to=srt"):
            answers[f"{pk}/{path}"] = get(f"conversations/{pk}/{path}").decode()
        for path in ("result/", "labels/"):
            answers[f"{pk}/{path}"] = json.loads(get(f"conversations/{pk}/{path}"))
    labels = zipfile.ZipFile(io.BytesIO(get("labels/export/")))
    return answers | {"labels": {info.filename: info.CRC for info in labels.infolist()}}


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "reviewapp.settings"
    django.setup()
    logging.disable(logging.INFO)
    print(json.dumps(contents()))
