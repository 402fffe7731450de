"""For admins: the team's people and invitations, and new teams."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer
from rest_framework.views import APIView

from reviewapp.accounts import invitations, people, teams
from reviewapp.accounts.access import signed_in_admin
from reviewapp.accounts.api.serializers import (
    InvitationSerializer,
    LinkSerializer,
    NewTeamSerializer,
    PersonChangeSerializer,
    PersonSerializer,
    TeamSerializer,
    TokenSerializer,
)
from reviewapp.accounts.lockout import locked_among
from reviewapp.accounts.models import Invitation, Team, Token, User
from reviewapp.common.api import validated_strictly
from reviewapp.common.errors import ErrorSerializer


class People(ListAPIView[User]):
    """For admins: the team's people, the deactivated ones last."""

    serializer_class = PersonSerializer
    queryset = User.objects.none()

    def get_queryset(self) -> QuerySet[User]:
        return people.managed_by(self.request)

    def get_serializer(self, *page: Any, **options: Any) -> BaseSerializer[User]:
        locked = locked_among(*page) if page else set()
        return super().get_serializer(*page, **options | {"context": {"locked": locked}})


class Person(APIView):
    @extend_schema(responses=PersonSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """For admins: one of the team's people."""
        return _described(request, pk)

    @extend_schema(
        request=PersonChangeSerializer, responses={200: PersonSerializer, 409: ErrorSerializer}
    )
    def patch(self, request: Request, pk: int) -> Response:
        """For admins: change a role, deactivate or reactivate. The last admin must stay."""
        person = people.find_person(request, pk)
        change = validated_strictly(PersonChangeSerializer, request.data)
        with transaction.atomic():
            if "role" in change:
                people.change_role(request, person, change["role"])
            if "is_active" in change:
                people.set_active(request, person, change["is_active"])
        return _described(request, pk)


@extend_schema(request=None, responses=PersonSerializer)
@api_view(["POST"])
def unlock(request: Request, pk: int) -> Response:
    """For admins: forget someone's failed sign-ins."""
    people.unlock(request, people.find_person(request, pk))
    return _described(request, pk)


@extend_schema(request=None, responses={201: LinkSerializer, 409: ErrorSerializer})
@api_view(["POST"])
def reset_password(request: Request, pk: int) -> Response:
    """For admins: end someone's password, sessions and tokens, and get a link for a new one."""
    link = people.reset_password(request, people.find_person(request, pk))
    return Response(LinkSerializer(link).data, status=201)


@extend_schema(request=None, responses={200: PersonSerializer, 409: ErrorSerializer})
@api_view(["POST"])
def reset_second_step(request: Request, pk: int) -> Response:
    """For admins: turn off someone's second step, and end their sessions."""
    people.reset_second_step(request, people.find_person(request, pk))
    return _described(request, pk)


class TokensOfPerson(ListAPIView[Token]):
    """For admins: someone's tokens, without their keys."""

    serializer_class = TokenSerializer
    queryset = Token.objects.none()

    def get_queryset(self) -> QuerySet[Token]:
        return people.find_person(self.request, self.kwargs["pk"]).tokens.all()


class Invitations(ListAPIView[Invitation]):
    """For admins: the invitations that have not been taken up."""

    serializer_class = InvitationSerializer
    queryset = Invitation.objects.none()

    def get_queryset(self) -> QuerySet[Invitation]:
        return invitations.newcomers(signed_in_admin(self.request).team_id)

    @extend_schema(responses={201: LinkSerializer})
    def post(self, request: Request) -> Response:
        """For admins: invite someone to the team. The link works once, within a week."""
        team = signed_in_admin(request).team
        fields = validated_strictly(InvitationSerializer, request.data)
        link = invitations.invite(request, team, **fields)
        return Response(LinkSerializer(link).data, status=201)


@extend_schema(responses={204: None})
@api_view(["DELETE"])
def withdraw_invitation(request: Request, pk: int) -> Response:
    """For admins: withdraw an invitation."""
    invitations.withdraw_one(request, pk)
    return Response(status=204)


class Teams(ListAPIView[Team]):
    """For site admins: the teams' names and sizes."""

    serializer_class = TeamSerializer
    queryset = Team.objects.none()

    def get_queryset(self) -> QuerySet[Team]:
        return teams.teams_seen_by(self.request)

    @extend_schema(request=NewTeamSerializer, responses={201: LinkSerializer})
    def post(self, request: Request) -> Response:
        """For site admins: start a team, and get the invitation of its first admin."""
        signed_in_admin(request)
        link = teams.start_team(request, **validated_strictly(NewTeamSerializer, request.data))
        return Response(LinkSerializer(link).data, status=201)


def _described(request: Request, pk: int) -> Response:
    person = people.find_person(request, pk)
    return Response(PersonSerializer(person, context={"locked": locked_among([person])}).data)
