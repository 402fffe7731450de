"""Labels, what is kept out of them, and the terms that they propose."""

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.accounts.access import require_role, signed_in_admin, signed_in_user
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action, Role
from reviewapp.common.api import validated
from reviewapp.conversations.access import find_conversation
from reviewapp.learning import exclusions, proposals
from reviewapp.learning.api import serializers as shapes
from reviewapp.learning.export import as_zip, export_files
from reviewapp.learning.labels.counting import describe_labels
from reviewapp.learning.labels.keeping import update_some_labels
from reviewapp.learning.labels.listing import list_labels
from reviewapp.learning.models import Exclusion


@extend_schema(responses=shapes.GatheredSerializer)
@api_view(["GET"])
def gathered(request: Request) -> Response:
    """For admins: how many labels there are, and how many more retraining needs."""
    team_id = signed_in_admin(request).team_id
    update_some_labels(team_id)
    return Response(shapes.GatheredSerializer(describe_labels(team_id)).data)


@extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
@api_view(["GET"])
def export(request: Request) -> StreamingHttpResponse:
    """For admins: each stretch of audio whose whole text is known, with its labels."""
    team_id = signed_in_admin(request).team_id
    files = export_files(team_id, lambda pk: log_access(request, Action.EXPORT, pk))
    name = {"Content-Disposition": 'attachment; filename="earmark-labels.zip"'}
    return StreamingHttpResponse(as_zip(files), content_type="application/zip", headers=name)


@extend_schema(responses=shapes.ConversationLabelsSerializer)
@api_view(["GET"])
def of_conversation(request: Request, pk: int) -> Response:
    """For QA leads: the labels on the words that the engine wrote. What has none is left out."""
    require_role(signed_in_user(request), Role.QA)
    conversation = find_conversation(request, pk)
    log_access(request, Action.READ, pk)
    return Response(shapes.ConversationLabelsSerializer(list_labels(conversation)).data)


@extend_schema(request=None, responses=shapes.ExclusionSerializer)
@api_view(["PUT"])
def exclude_conversation(request: Request, pk: int) -> Response:
    """Never train on this conversation's recording. Only an admin can lift that."""
    made = exclusions.exclude_conversation(find_conversation(request, pk), signed_in_user(request))
    log_access(request, Action.CONFIGURE, pk, detail="never train")
    return Response(shapes.ExclusionSerializer(made).data)


class Exclusions(ListAPIView[Exclusion]):
    """For admins: the recordings and clients that are never trained on."""

    serializer_class = shapes.ExclusionSerializer

    def get_queryset(self) -> QuerySet[Exclusion]:
        return exclusions.exclusions_of(signed_in_admin(self.request).team_id)

    @extend_schema(responses={201: shapes.ExclusionSerializer})
    def post(self, request: Request) -> Response:
        """For admins: never train on a client's conversations, present or future."""
        admin = signed_in_admin(request)
        name = validated(shapes.ExclusionSerializer, request.data)["client"]
        made = exclusions.exclude_client(name, admin)
        log_access(request, Action.CONFIGURE, detail="excluded a client")
        return Response(shapes.ExclusionSerializer(made).data, status=201)


@extend_schema(responses={204: None})
@api_view(["DELETE"])
def lift_exclusion(request: Request, pk: int) -> Response:
    """For admins: allow training on it again."""
    get_object_or_404(exclusions.exclusions_of(signed_in_admin(request).team_id), pk=pk).delete()
    log_access(request, Action.CONFIGURE, detail="lifted an exclusion")
    return Response(status=204)


@extend_schema(responses=shapes.ProposalSerializer(many=True))
@api_view(["GET"])
def proposed_terms(request: Request) -> Response:
    """For admins: terms that scribes keep typing. To accept one, add it to the vocabulary."""
    team_id = signed_in_admin(request).team_id
    update_some_labels(team_id)
    if found := proposals.proposals(team_id):
        log_access(request, Action.LIST)
    return Response(found)


@extend_schema(request=shapes.ProposalSerializer, responses={204: None})
@api_view(["POST"])
def dismiss_term(request: Request) -> Response:
    """For admins: never propose this term again."""
    team_id = signed_in_admin(request).team_id
    proposals.dismiss(team_id, validated(shapes.ProposalSerializer, request.data)["text"])
    log_access(request, Action.CONFIGURE, detail="vocabulary")
    return Response(status=204)
