"""A conversation that has been through everything, with a marker wherever a person can type."""

import subprocess
from datetime import timedelta

from django.apps import apps
from django.conf import settings
from django.core.files.base import ContentFile
from django.db.models import F
from django.urls import reverse

from reviewapp.audits import findings
from reviewapp.common.files import storing_files
from reviewapp.conversations.models.arrival import ReplacedTranscript
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.models.recording import Recording
from reviewapp.dashboards.sheets.all import View
from reviewapp.jobs.models import Job, JobState
from reviewapp.learning.labels.keeping import outdated, update_labels
from reviewapp.learning.models import CachedFeatures
from reviewapp.review import questions
from tests.auditing import audit_next, draw
from tests.factories import flag, make_checked, make_user, post, prepare_audio, reloaded
from tests.reviewapp.reviewing import Reviewer
from tests.reviewapp.test_route_rules import ROUTES, RULES, has_object, url_pattern

MARKER = "Quillfeather"
PATIENT_DETAILS = ("title", "patient", "encounter", "external_id")
OTHER_DETAILS = ("engine", "clinician", "specialty", "client")


def planted(scribe, marker=MARKER, details=PATIENT_DETAILS):
    """Checked, with the marker in its details, its files' names, a speaker and its words."""
    text = f"Doctor: {marker} on the civil court twice daily.\nPatient: She has had chest pain.\n"
    conversation = make_checked(scribe, text, {0: [flag(3, 2)]}, **dict.fromkeys(details, marker))
    conversation.segments.filter(speaker="Patient").update(speaker=marker)
    original = conversation.original
    original.file_name, original.segments[-1]["speaker"] = marker, marker
    original.save()
    Recording.objects.filter(conversations=conversation).update(file_name=marker)
    return conversation


def worked_through(conversation, marker=MARKER):
    """Edited, asked about, held, released, audited, counted and labelled, with nothing open."""
    team = conversation.team.name
    scribe = Reviewer(conversation.created_by, conversation)
    lead = Reviewer(make_user("qa", team), conversation)
    scribe.replace("daily", f"daily {marker}")
    post(scribe.api, f"segments/{scribe.segment()['id']}/questions", to="qa", text=marker)
    assert scribe.finish()
    questions.answer(conversation.questions.get(), lead.user, marker)
    lead.replace("civil court", "Symbicort")
    lead.remark(marker)
    for point in lead.segment()["points"]:
        lead.rule(point["first_word"], point["word_count"])
    ended = lead.end_hold("release", comments=marker)
    assert reloaded(conversation).status == "done", ended
    auditor = make_user("qa", team)
    draw(auditor, 1)
    audit = audit_next(auditor, {"chest": marker})
    findings.rule(audit, auditor, [finding.pk for finding in audit.findings.all()], "left")
    prepare_audio()  # that worker counts the facts too
    list(update_labels(outdated(conversation.team_id)))
    _store_what_workers_would(conversation, marker)
    return reloaded(conversation)


def _store_what_workers_would(conversation, marker):
    with storing_files() as store:
        hearing, features, earlier = (
            store(folder, ContentFile(marker.encode()))
            for folder in ("hearings", "features", "transcripts")
        )
    conversation.recording.hearings.create(encoder="any", key=hearing, size_bytes=1)
    CachedFeatures.objects.create(conversation=conversation, name="any", key=features)
    ReplacedTranscript.objects.create(
        conversation=conversation, file_name=marker, upload_key=earlier
    )


def age(conversation, days):
    Job.objects.filter(pk=conversation.check_job_id).update(state=JobState.DONE)  # as by a worker
    earlier = {name: F(name) - timedelta(days) for name in ("created_at", "finished_at")}
    Conversation.objects.filter(pk=conversation.pk).update(**earlier)
    return reloaded(conversation)


def traces(marker=MARKER):
    """The tables and the folders of stored files that hold the marker, in any case of letters."""
    found = {
        model.__name__
        for model in apps.get_models(include_auto_created=True)
        if marker.lower() in str(list(model._base_manager.values_list())).lower()
    }
    files = (path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file())
    return found | {path.parts[-3] for path in files if marker.encode() in path.read_bytes()}


def traces_on_disk(marker=MARKER):
    """In the data folder's bytes. Another process reads them, or SQLite would lose its locks."""
    search = ["grep", "-r", "-i", "-l", "-a", "-F", marker, settings.EARMARK_HOME]
    found = subprocess.run(search, capture_output=True, text=True)
    return found.stdout.split()


def every_page(conversation):
    """Each address that can be read and that names nothing, the conversation or its audit."""
    audits = list(conversation.audits.values_list("pk", flat=True))
    for name in ROUTES:
        pattern = url_pattern(name)
        if (name, "GET") not in RULES or pattern.count("(?P<") > 1:
            continue
        if not has_object(name):
            yield reverse(name)
        elif "conversations/" in pattern:
            yield reverse(name, args=[conversation.pk])
        elif "audits/" in pattern:
            yield from (reverse(name, args=[pk]) for pk in audits)
    yield reverse("conversation-list", query={"view": "done"})
    yield from (reverse("dashboard", query={"view": view}) for view in View.values)
    for show in ("errors", "conversations", "left", "audits"):
        for name in ("dashboard-cases", "api-dashboard-cases"):
            yield reverse(name, query={"show": show})
