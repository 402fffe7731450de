from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import signed_in_admin
from reviewapp.common.api import validated, validated_query
from reviewapp.retention import legal_holds
from reviewapp.retention import serializers as shapes
from reviewapp.retention.clocks import outlook, set_clocks
from reviewapp.retention.models import LegalHold, Policy
from reviewapp.retention.reach import reach_of_deletion


class Retention(APIView):
    @extend_schema(responses=shapes.RetentionSerializer)
    def get(self, request: Request) -> Response:
        """For admins: the team's clocks, and what is past its time."""
        return _with_outlook(Policy.of(signed_in_admin(request).team_id))

    @extend_schema(request=shapes.ClocksSerializer, responses=shapes.RetentionSerializer)
    def put(self, request: Request) -> Response:
        """For admins: set all three clocks. What is due is deleted within the hour."""
        signed_in_admin(request)
        days = validated(shapes.ClocksSerializer, request.data)
        return _with_outlook(set_clocks(request, **days))


@extend_schema(parameters=[shapes.ClocksQuery], responses=shapes.RetentionSerializer)
@api_view(["GET"])
def preview(request: Request) -> Response:
    """For admins: what these clocks would delete. Nothing is saved."""
    team_id = signed_in_admin(request).team_id
    return _with_outlook(Policy(team_id, **validated_query(shapes.ClocksQuery, request)))


def _with_outlook(policy: Policy) -> Response:
    clocks = shapes.ClocksSerializer(policy).data
    return Response(shapes.RetentionSerializer({**clocks, "outlook": outlook(policy)}).data)


class LegalHolds(ListAPIView[LegalHold]):
    """For admins: the legal holds that are in force."""

    serializer_class = shapes.LegalHoldSerializer

    def get_queryset(self) -> QuerySet[LegalHold]:
        return legal_holds.legal_holds_of(signed_in_admin(self.request).team_id)

    @extend_schema(responses={201: shapes.LegalHoldSerializer})
    def post(self, request: Request) -> Response:
        """For admins: stop every deletion of a conversation, or of all of the team's."""
        signed_in_admin(request)
        fields = validated(shapes.LegalHoldSerializer, request.data)
        hold = legal_holds.place_legal_hold(request, fields["conversation_id"], fields["reason"])
        return Response(shapes.LegalHoldSerializer(hold).data, status=201)


@extend_schema(responses={204: None})
@api_view(["DELETE"])
def lift_legal_hold(request: Request, pk: int) -> Response:
    """For admins: lift a legal hold. What is past its time is deleted within the hour."""
    legal_holds.lift_legal_hold(request, pk)
    return Response(status=204)


@extend_schema(responses=shapes.ReachSerializer)
@api_view(["GET"])
def deletion(request: Request, pk: int) -> Response:
    """For admins: what deleting a conversation cannot reach. It answers afterwards too."""
    return Response(shapes.ReachSerializer(reach_of_deletion(signed_in_admin(request), pk)).data)
