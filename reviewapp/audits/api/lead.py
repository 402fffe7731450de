"""Planning audits, and acting on what they find."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.decorators import api_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts.access import signed_in_lead, signed_in_user
from reviewapp.accounts.access_log import log_access
from reviewapp.accounts.models import Action
from reviewapp.audits import findings, inputs
from reviewapp.audits.access import find_audit, find_draw, find_result
from reviewapp.audits.assigning import order_whole
from reviewapp.audits.auditing import withdraw
from reviewapp.audits.configuring import change_settings
from reviewapp.audits.drawing import draw_windows, stop_draw
from reviewapp.audits.models import Audit, AuditSettings, Draw, Finding
from reviewapp.audits.planning import plan_draw
from reviewapp.audits.serializers import (
    AuditResultSerializer,
    AuditSerializer,
    AuditsQuery,
    DrawSerializer,
    PlanSerializer,
    settings_as_json,
)
from reviewapp.common.api import validated, validated_query
from reviewapp.common.errors import ErrorSerializer


@extend_schema_view(
    get=extend_schema(
        parameters=[AuditsQuery],
        description="Finished audits, newest first. A scribe gets those of their own work.",
    )
)
class Audits(ListAPIView[Audit]):
    serializer_class = AuditSerializer

    def get_queryset(self) -> QuerySet[Audit]:
        audits = Audit.objects.readable_by(signed_in_user(self.request)).for_lists()
        if validated_query(AuditsQuery, self.request)["awaiting_ruling"]:
            audits = audits.filter(pk__in=Finding.objects.filter(ruling="").values("audit"))
        return audits.order_by("-finished_at", "-id")

    @extend_schema(
        request=inputs.WholeAuditSerializer, responses={201: AuditSerializer, 409: ErrorSerializer}
    )
    def post(self, request: Request) -> Response:
        """Ask for an audit of a whole conversation, which gives a quality score."""
        audit = order_whole(
            signed_in_lead(request), **inputs.read_whole_audit(request, request.data)
        )
        return Response(AuditSerializer(audit).data, status=201)


class OneAudit(APIView):
    @extend_schema(responses=AuditResultSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A finished audit, with the errors that it found in the released text."""
        return Response(AuditResultSerializer(find_result(request, pk)).data)

    @extend_schema(responses={204: None, 409: ErrorSerializer})
    def delete(self, request: Request, pk: int) -> Response:
        """Withdraw it. A window waits to be audited again; a whole audit is dropped."""
        audit = find_audit(request, pk)
        withdraw(pk, signed_in_user(request))
        log_access(request, Action.EDIT, audit.conversation_id)
        return Response(status=204)


@extend_schema(
    request=inputs.FindingRulingSerializer,
    responses={200: AuditResultSerializer, 409: ErrorSerializer},
)
@api_view(["POST"])
def rule(request: Request, pk: int) -> Response:
    """Amend the release with some of an audit's findings, or leave it as it is."""
    audit, user = find_audit(request, pk), signed_in_lead(request)
    fields = validated(inputs.FindingRulingSerializer, request.data)
    findings.rule(audit, user, fields["findings"], fields["ruling"])
    log_access(request, Action.EDIT, audit.conversation_id)
    return Response(AuditResultSerializer(audit).data)


@extend_schema(parameters=[inputs.EffortSerializer], responses=PlanSerializer)
@api_view(["GET"])
def plan(request: Request) -> Response:
    """The precision that so many hours would buy. Nothing is drawn."""
    team_id = signed_in_lead(request).team_id
    effort = validated_query(inputs.EffortSerializer, request)
    return Response(PlanSerializer(plan_draw(team_id, **effort)).data)


@extend_schema_view(get=extend_schema(description="The team's draws, newest first."))
class Draws(ListAPIView[Draw]):
    serializer_class = DrawSerializer

    def get_queryset(self) -> QuerySet[Draw]:
        team_id = signed_in_lead(self.request).team_id
        return Draw.objects.filter(team_id=team_id).select_related("created_by")

    @extend_schema(
        request=inputs.EffortSerializer, responses={201: DrawSerializer, 409: ErrorSerializer}
    )
    def post(self, request: Request) -> Response:
        """Draw as many windows as take so many hours to audit."""
        draw = draw_windows(
            signed_in_lead(request), **validated(inputs.EffortSerializer, request.data)
        )
        return Response(DrawSerializer(draw).data, status=201)


@extend_schema(request=None, responses={204: None})
@api_view(["POST"])
def stop(request: Request, pk: int) -> Response:
    """Drop the windows of a draw that nobody has begun."""
    stop_draw(find_draw(request, pk), signed_in_user(request))
    return Response(status=204)


class Settings(APIView):
    @extend_schema(responses=inputs.AuditSettingsSerializer)
    def get(self, request: Request) -> Response:
        """Which scribes audit, and the points and pass mark of the quality score."""
        return Response(settings_as_json(AuditSettings.of(signed_in_lead(request).team_id)))

    @extend_schema(request=inputs.AuditSettingsSerializer, responses=inputs.AuditSettingsSerializer)
    def put(self, request: Request) -> Response:
        """Replace them all."""
        settings = change_settings(
            signed_in_lead(request), **inputs.read_settings(request, request.data)
        )
        log_access(request, Action.CONFIGURE, detail="audit rules")
        return Response(settings_as_json(settings))
