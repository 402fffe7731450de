from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from detector.transcripts.writing import FORMATS
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action
from reviewapp.common.api import validated_query
from reviewapp.common.errors import ErrorSerializer
from reviewapp.conversations.access import find_conversation
from reviewapp.review.exports import export_current, export_release

_FILES = {
    (200, media_type): dict if media_type.endswith("json") else bytes
    for media_type in (format.media_type.split(";")[0] for format in FORMATS.values())
}


class ExportQuery(serializers.Serializer[Any]):
    to = serializers.ChoiceField(
        [(name, format.label) for name, format in FORMATS.items()],
        default="txt",
        error_messages={"invalid_choice": f"Choose from {', '.join(FORMATS)}."},
    )
    fillers = serializers.BooleanField(default=True, help_text="False leaves out um and uh.")
    release = serializers.IntegerField(
        required=False, min_value=1, help_text="That release, in place of the current text."
    )


class CopiedTextSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()


@extend_schema(parameters=[ExportQuery], responses={**_FILES, 409: ErrorSerializer})
@api_view(["GET"])
def export(request: Request, pk: int) -> HttpResponse:
    """The text as a file, which says whether it is a draft and how much a person heard."""
    conversation, query = find_conversation(request, pk), validated_query(ExportQuery, request)
    if "release" in query:
        chosen = export_release(get_object_or_404(conversation.releases, number=query["release"]))
    else:
        chosen = export_current(conversation)
    to = query["to"]
    content = chosen.write(to, keep_fillers=query["fillers"])
    log_access(request, Action.EXPORT, pk)
    return HttpResponse(
        content,
        content_type=FORMATS[to].media_type,
        headers={"Content-Disposition": content_disposition_header(True, chosen.file_name(to))},
    )


@extend_schema(request=None, responses={200: CopiedTextSerializer, 409: ErrorSerializer})
@api_view(["POST"])
def copy(request: Request, pk: int) -> Response:
    """The exported text, to paste into a record system. It is logged as an export."""
    text = export_current(find_conversation(request, pk)).write("txt").decode()
    log_access(request, Action.EXPORT, pk)
    return Response({"text": text})
