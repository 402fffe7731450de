from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view, parser_classes
from rest_framework.generics import GenericAPIView
from rest_framework.mixins import ListModelMixin
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from detector.checking.sensitivity import Sensitivity
from reviewapp.accounts.access import signed_in_admin
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action
from reviewapp.common.api import validated
from reviewapp.common.errors import ErrorSerializer
from reviewapp.registry import vocabulary
from reviewapp.registry.models import UmlsImport, VocabularyTerm
from reviewapp.registry.sensitivity import describe_sensitivity, set_sensitivity
from reviewapp.registry.serializers import (
    AddedSerializer,
    SettingsSerializer,
    VocabularyListSerializer,
    VocabularySearchSerializer,
    VocabularyTermSerializer,
)


class Settings(APIView):
    serializer_class = SettingsSerializer

    def get(self, request: Request) -> Response:
        """For admins: the team's sensitivity, each level's measured figures, and any UMLS."""
        described = describe_sensitivity(signed_in_admin(request).team_id)
        return Response(SettingsSerializer(described | {"umls": UmlsImport.objects.first()}).data)

    def patch(self, request: Request) -> Response:
        """For admins: set the sensitivity of the team's checks from now on."""
        team_id = signed_in_admin(request).team_id
        level = validated(SettingsSerializer, request.data)["sensitivity"]
        set_sensitivity(team_id, Sensitivity(level))
        log_access(request, Action.CONFIGURE, detail="sensitivity")
        return self.get(request)


class _Terms(ListModelMixin, GenericAPIView[VocabularyTerm]):
    serializer_class = VocabularyTermSerializer


class Vocabulary(_Terms):
    def get_queryset(self) -> QuerySet[VocabularyTerm]:
        return vocabulary.find_terms(signed_in_admin(self.request).team_id)

    @extend_schema(responses=VocabularyTermSerializer(many=True))
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """For admins: the team's own terms, newest first."""
        return self.list(request)

    @extend_schema(responses={201: VocabularyTermSerializer, 400: ErrorSerializer})
    def post(self, request: Request) -> Response:
        """For admins: add a term, in place of any that is spelt the same."""
        team_id = signed_in_admin(request).team_id
        term = vocabulary.add_term(team_id, **validated(VocabularyTermSerializer, request.data))
        log_access(request, Action.CONFIGURE, detail="vocabulary")
        return Response(VocabularyTermSerializer(term).data, status=201)


class VocabularySearch(_Terms):
    def get_queryset(self) -> QuerySet[VocabularyTerm]:
        team_id = signed_in_admin(self.request).team_id
        phrase = validated(VocabularySearchSerializer, self.request.data)["text"]
        return vocabulary.find_terms(team_id, phrase)

    @extend_schema(
        request=VocabularySearchSerializer, responses=VocabularyTermSerializer(many=True)
    )
    def post(self, request: Request) -> Response:
        """For admins: the terms that hold some text. It is a POST, since URLs reach logs."""
        return self.list(request)


@extend_schema(
    request=VocabularyListSerializer, responses={200: AddedSerializer, 400: ErrorSerializer}
)
@api_view(["POST"])
@parser_classes([MultiPartParser])
def add_list(request: Request) -> Response:
    """For admins: add all the terms of a file, or none."""
    team_id = signed_in_admin(request).team_id
    given = validated(VocabularyListSerializer, request.data)
    added, updated = vocabulary.add_file(team_id, given["file"], given["kind"])
    log_access(request, Action.CONFIGURE, detail="vocabulary")
    return Response({"added": added, "updated": updated})


@extend_schema(responses={204: None})
@api_view(["DELETE"])
def remove_term(request: Request, pk: int) -> Response:
    """For admins: remove a term."""
    terms = vocabulary.find_terms(signed_in_admin(request).team_id)
    vocabulary.remove_term(get_object_or_404(terms, pk=pk))
    log_access(request, Action.CONFIGURE, detail="vocabulary")
    return Response(status=204)
