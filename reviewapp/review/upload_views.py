"""The pages that take in a recording, or another transcript for one."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from detector.audio.decoding import MAX_AUDIO_BYTES
from detector.transcripts.reading import MAX_TRANSCRIPT_BYTES
from reviewapp.accounts.access import signed_in_user
from reviewapp.accounts.access_log import log_access, log_access_once
from reviewapp.accounts.models import Action
from reviewapp.common.errors import ConflictError
from reviewapp.conversations.access import find_conversation
from reviewapp.conversations.incoming import IncomingText, sent_transcript
from reviewapp.conversations.models.conversation import DETAIL_FIELDS, Conversation
from reviewapp.review.bulk.names import AUDIO_SUFFIXES
from reviewapp.review.bulk.pairing import MAX_PAGE_FILES
from reviewapp.review.intake import take_in, take_in_demo
from reviewapp.review.replacing import replace_transcript, why_irreplaceable

_LIMITS = {
    "max_audio_bytes": MAX_AUDIO_BYTES,
    "max_transcript_bytes": MAX_TRANSCRIPT_BYTES,
    "max_files": MAX_PAGE_FILES,
    "audio_suffixes": " ".join(sorted(AUDIO_SUFFIXES)),
}


class TranscriptForm(forms.ModelForm[Conversation]):
    # Intake refuses an empty file itself, with a message that names it.
    transcript = forms.FileField(allow_empty_file=True, required=False)
    text = forms.CharField(required=False)

    class Meta:
        model = Conversation
        fields: tuple[str, ...] = ("engine",)


class UploadForm(TranscriptForm):
    audio = forms.FileField(allow_empty_file=True)

    class Meta(TranscriptForm.Meta):
        fields = DETAIL_FIELDS


@require_http_methods(["GET", "POST"])
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        fields = dict(form.cleaned_data)
        try:
            fields["transcript"] = sent_transcript(fields["transcript"], fields.pop("text"))
            return _open(request, take_in(signed_in_user(request), **fields))
        except ValidationError as error:
            form.add_error(None, error)
        except ConflictError as error:
            form.add_error("external_id", str(error))
    return _show(request, "review/upload.html", form)


@require_POST
def demo(request: HttpRequest) -> HttpResponse:
    return _open(request, take_in_demo(signed_in_user(request)))


@require_http_methods(["GET", "POST"])
def replace(request: HttpRequest, pk: int) -> HttpResponse:
    conversation, user = find_conversation(request, pk), signed_in_user(request)
    form = TranscriptForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        fields = form.cleaned_data
        try:
            file = sent_transcript(fields["transcript"], fields["text"], is_required=True)
            replace_transcript(pk, user, IncomingText.read(file), fields["engine"])
            return _open(request, conversation)
        except ValidationError as error:
            form.add_error(None, error)
        except ConflictError as error:
            form.add_error(None, str(error))
    log_access_once(request, Action.READ, pk)
    return _show(
        request,
        "review/replace.html",
        form,
        conversation=conversation,
        obstacle=why_irreplaceable(conversation, user),
        replaced=conversation.replaced.exclude(upload_key="").select_related("replaced_by"),
    )


def _show(request: HttpRequest, page: str, form: TranscriptForm, **context: Any) -> HttpResponse:
    status = 400 if form.errors else 200
    return render(request, page, {"form": form} | _LIMITS | context, status=status)


def _open(request: HttpRequest, conversation: Conversation) -> HttpResponse:
    log_access(request, Action.UPLOAD, conversation.pk)
    return redirect("workspace", conversation.pk)
