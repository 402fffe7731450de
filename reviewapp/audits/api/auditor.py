"""Doing an audit."""

from django.http import HttpResponse, HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import signed_in_user
from reviewapp.accounts.access_log import log_access_once
from reviewapp.accounts.models import Action
from reviewapp.audits import auditing, clips
from reviewapp.audits.access import find_audit, find_own
from reviewapp.audits.assigning import take_next
from reviewapp.audits.inputs import RetypedLinesSerializer
from reviewapp.audits.serializers import (
    AuditHeardSerializer,
    AuditSheetSerializer,
    NextAuditSerializer,
)
from reviewapp.common.api import validated
from reviewapp.common.errors import ErrorSerializer
from reviewapp.review.serializers import PlayedSerializer

_BYTES = "application/octet-stream"


@extend_schema(request=None, responses=NextAuditSerializer)
@api_view(["POST"])
def next_audit(request: Request) -> Response:
    """Take the audit that you have open, or else the next that you may do."""
    audit = take_next(signed_in_user(request))
    if audit:
        log_access_once(request, Action.READ, audit.conversation_id)
    url = audit.get_absolute_url() if audit else None
    return Response(NextAuditSerializer({"sheet": audit, "url": url}).data)


class Sheet(APIView):
    @extend_schema(responses=AuditSheetSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The lines that you are to correct. They show no flags, scores or changes."""
        return Response(AuditSheetSerializer(find_own(request, pk)).data)

    @extend_schema(request=RetypedLinesSerializer, responses={204: None, 409: ErrorSerializer})
    def patch(self, request: Request, pk: int) -> Response:
        """Save some lines, by their position from 0. The record is not changed."""
        audit = find_audit(request, pk)
        lines = validated(RetypedLinesSerializer, request.data)["lines"]
        auditing.save_lines(
            pk, signed_in_user(request), {row["line"]: row["text"] for row in lines}
        )
        log_access_once(request, Action.EDIT, audit.conversation_id)
        return Response(status=204)


@extend_schema(responses={(200, "audio/wav"): bytes, (206, "audio/wav"): bytes})
@api_view(["GET"])
def audio(request: Request, pk: int) -> HttpResponseBase:
    """The audit's own audio, with Range."""
    return clips.serve_clip(request, find_own(request, pk, Action.LISTEN))


@extend_schema(responses={(200, _BYTES): bytes})
@api_view(["GET"])
def peaks(request: Request, pk: int) -> HttpResponse:
    """Its waveform: one unsigned byte for each 20 ms."""
    return HttpResponse(clips.clip_peaks(find_own(request, pk)), content_type=_BYTES)


@extend_schema(
    request=PlayedSerializer, responses={200: AuditHeardSerializer, 409: ErrorSerializer}
)
@api_view(["POST"])
def played(request: Request, pk: int) -> Response:
    """Say what you have played of the audit's audio."""
    find_audit(request, pk)
    ranges = validated(PlayedSerializer, request.data)["ranges"]
    return Response(
        AuditHeardSerializer(auditing.note_played(pk, signed_in_user(request), ranges)).data
    )


@extend_schema(request=None, responses={204: None, 409: ErrorSerializer})
@api_view(["POST"])
def submit(request: Request, pk: int) -> Response:
    """Score the lines as they are saved. It is refused as `unheard` until all has been played."""
    find_audit(request, pk)
    auditing.submit(pk, signed_in_user(request))
    return Response(status=204)
