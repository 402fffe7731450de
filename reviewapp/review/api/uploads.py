"""The ways in: an upload, the pairing of many files, and another transcript before review."""

import re
from dataclasses import asdict
from typing import Any

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.exceptions import NotFound
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import signed_in_user
from reviewapp.accounts.access_log import log_access, log_access_once
from reviewapp.accounts.models import Action
from reviewapp.common.api import validated
from reviewapp.common.errors import ErrorSerializer
from reviewapp.common.files import open_stored
from reviewapp.conversations.access import find_conversation
from reviewapp.conversations.incoming import IncomingText, sent_transcript
from reviewapp.conversations.models.arrival import ReplacedTranscript
from reviewapp.conversations.models.conversation import DETAIL_FIELDS, Conversation
from reviewapp.review.bulk.pairing import MAX_PAGE_FILES, pair_files
from reviewapp.review.intake import Upload, receive
from reviewapp.review.replacing import replace_transcript, why_irreplaceable
from reviewapp.review.serializers import ConversationSerializer


class ReplacementSerializer(serializers.ModelSerializer[Conversation]):
    # Intake refuses an empty file itself, with a message that names it.
    transcript = serializers.FileField(allow_empty_file=True, required=False, max_length=255)
    text = serializers.CharField(
        required=False, allow_blank=True, help_text="The transcript itself, in place of a file."
    )

    class Meta:
        model = Conversation
        fields: tuple[str, ...] = ("transcript", "text", "engine")


class UploadSerializer(ReplacementSerializer):
    audio = serializers.FileField(allow_empty_file=True, max_length=255)
    skip_known = serializers.BooleanField(
        default=False, help_text="Answer 200 if these files are here, even with no external id."
    )

    class Meta(ReplacementSerializer.Meta):
        fields = ("audio", "transcript", "text", "skip_known", *DETAIL_FIELDS)


class Uploading(APIView):
    parser_classes = (MultiPartParser,)

    @extend_schema(
        request=UploadSerializer,
        responses={200: ConversationSerializer, 201: ConversationSerializer, 409: ErrorSerializer},
    )
    def post(self, request: Request) -> Response:
        """Upload a recording and queue its check. Without a transcript, Whisper drafts one.

        The same files under the same `external_id` get 200 and the same conversation.
        """
        user, details = signed_in_user(request), validated(UploadSerializer, request.data)
        audio, skip_known = details.pop("audio"), details.pop("skip_known")
        transcript = sent_transcript(details.pop("transcript", None), details.pop("text", ""))
        receipt = receive(user.team, user, Upload(audio, transcript, details, skip_known))
        pk = receipt.conversation.pk
        log_access(request, Action.UPLOAD if receipt.is_new else Action.READ, pk)
        answer = ConversationSerializer(find_conversation(request, pk)).data
        return Response(answer, status=201 if receipt.is_new else 200)


class ReplacedSerializer(serializers.ModelSerializer[ReplacedTranscript]):
    replaced_by = serializers.CharField(allow_null=True)

    class Meta:
        model = ReplacedTranscript
        fields = ("id", "file_name", "replaced_by", "replaced_at")


class TranscriptFilesSerializer(serializers.Serializer[Any]):
    file_name = serializers.CharField(help_text="Empty until a draft is made.")
    is_replaceable = serializers.BooleanField()
    replaced = ReplacedSerializer(many=True)


class TranscriptFile(APIView):
    parser_classes = (MultiPartParser,)

    @extend_schema(responses=TranscriptFilesSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Which file the transcript came from, and the files that it replaced."""
        conversation = find_conversation(request, pk)
        log_access_once(request, Action.READ, pk)
        files = {
            "file_name": conversation.original.file_name,
            "is_replaceable": not why_irreplaceable(conversation, signed_in_user(request)),
            "replaced": conversation.replaced.exclude(upload_key=""),
        }
        return Response(TranscriptFilesSerializer(files).data)

    @extend_schema(
        request=ReplacementSerializer, responses={200: ConversationSerializer, 409: ErrorSerializer}
    )
    def put(self, request: Request, pk: int) -> Response:
        """Replace the transcript and check it again, if nobody has edited or ruled on it."""
        conversation = find_conversation(request, pk)
        fields = validated(ReplacementSerializer, request.data)
        file = sent_transcript(fields.get("transcript"), fields.get("text", ""), is_required=True)
        text, engine = IncomingText.read(file), fields.get("engine", "")
        replace_transcript(conversation.pk, signed_in_user(request), text, engine)
        log_access(request, Action.UPLOAD, pk)
        return Response(ConversationSerializer(find_conversation(request, pk)).data)


@extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
@api_view(["GET"])
def replaced_file(request: Request, pk: int, replaced_id: int) -> FileResponse:
    """A replaced transcript's file, byte for byte."""
    replaced = get_object_or_404(find_conversation(request, pk).replaced, pk=replaced_id)
    if not replaced.upload_key:
        raise NotFound
    log_access(request, Action.EXPORT, pk)
    # Not its own name, which may be a patient's: browsers keep a list of downloads.
    suffix = "".join(re.findall(r"\.[A-Za-z0-9]{1,5}$", replaced.file_name))
    return FileResponse(
        open_stored(replaced.upload_key),
        as_attachment=True,
        filename=f"conversation-{pk}-replaced-{replaced_id}{suffix}",
        content_type="application/octet-stream",
    )


class PathsSerializer(serializers.Serializer[Any]):
    paths = serializers.ListField(
        child=serializers.CharField(max_length=400, trim_whitespace=False),
        max_length=MAX_PAGE_FILES,
        help_text="Relative, with forward slashes.",
    )


class PairSerializer(serializers.Serializer[Any]):
    audio = serializers.CharField()
    transcript = serializers.CharField(allow_null=True)
    engine = serializers.CharField(allow_blank=True)


class StraySerializer(serializers.Serializer[Any]):
    transcript = serializers.CharField()
    cause = serializers.CharField()
    candidates = serializers.ListField(child=serializers.CharField())


class PairingSerializer(serializers.Serializer[Any]):
    pairs = PairSerializer(many=True)
    strays = StraySerializer(many=True, help_text="Transcripts that have no one recording.")
    ignored = serializers.ListField(child=serializers.CharField())


@extend_schema(request=PathsSerializer, responses=PairingSerializer)
@api_view(["POST"])
def pairs(request: Request) -> Response:
    """Pair files by their paths, as `earmark ingest` does. Nothing is stored."""
    return Response(asdict(pair_files(validated(PathsSerializer, request.data)["paths"])))
