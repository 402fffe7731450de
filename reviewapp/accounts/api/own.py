"""One's own password, second step, tokens and session."""

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.decorators import api_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviewapp.accounts import second_step, sessions, tokens
from reviewapp.accounts.access import signed_in_user
from reviewapp.accounts.api.serializers import (
    AppSecretSerializer,
    CodeSerializer,
    IssuedTokenSerializer,
    NewTokenSerializer,
    PasswordChangeSerializer,
    PasswordSerializer,
    RecoveryCodesSerializer,
    SecondStepSerializer,
    SessionSerializer,
    TokenSerializer,
)
from reviewapp.accounts.lockout import confirm_password
from reviewapp.accounts.models import Token, User
from reviewapp.accounts.users import change_password
from reviewapp.common.api import validated_strictly
from reviewapp.common.errors import ErrorSerializer

_LOCKED_OUT = {429: OpenApiResponse(ErrorSerializer, "Too many wrong passwords.")}
_CONFLICT = {409: ErrorSerializer}


@extend_schema(request=PasswordChangeSerializer, responses={204: None, **_LOCKED_OUT})
@api_view(["PUT"])
def password(request: Request) -> Response:
    """Change your password. Your other sessions end; your tokens stay."""
    given = validated_strictly(PasswordChangeSerializer, request.data)
    change_password(request, given["password"], given["new_password"])
    return Response(status=204)


class SecondStep(APIView):
    @extend_schema(responses=SecondStepSerializer)
    def get(self, request: Request) -> Response:
        """Whether your second step is on."""
        user = signed_in_user(request)
        is_on, left = second_step.has_second_step(user), second_step.recovery_codes_left(user)
        return Response({"is_on": is_on, "recovery_codes_left": left})

    @extend_schema(
        request=PasswordSerializer, responses={201: AppSecretSerializer, **_CONFLICT, **_LOCKED_OUT}
    )
    def post(self, request: Request) -> Response:
        """Get a secret for your authenticator app. `PUT` a code to turn the second step on."""
        device = second_step.begin(_confirmed_user(request))
        secret = second_step.secret_of(device)
        return Response({"secret": secret, "uri": device.config_url}, status=201)

    @extend_schema(request=CodeSerializer, responses={200: RecoveryCodesSerializer, **_CONFLICT})
    def put(self, request: Request) -> Response:
        """Turn your second step on with a code from the app."""
        code = validated_strictly(CodeSerializer, request.data)["code"]
        codes = second_step.confirm(request, signed_in_user(request), code)
        return Response({"recovery_codes": codes})


@extend_schema(request=PasswordSerializer, responses={204: None, **_LOCKED_OUT})
@api_view(["POST"])
def turn_off_second_step(request: Request) -> Response:
    """Turn your second step off."""
    second_step.remove(request, _confirmed_user(request))
    return Response(status=204)


@extend_schema(
    request=PasswordSerializer, responses={200: RecoveryCodesSerializer, **_CONFLICT, **_LOCKED_OUT}
)
@api_view(["POST"])
def recovery_codes(request: Request) -> Response:
    """Replace your recovery codes."""
    codes = second_step.renew_recovery_codes(request, _confirmed_user(request))
    return Response({"recovery_codes": codes})


class Tokens(ListAPIView[Token]):
    """Your tokens, without their keys."""

    serializer_class = TokenSerializer
    queryset = Token.objects.none()

    def get_queryset(self) -> QuerySet[Token]:
        return signed_in_user(self.request).tokens.all()

    @extend_schema(request=NewTokenSerializer, responses={201: IssuedTokenSerializer})
    def post(self, request: Request) -> Response:
        """Make a token. One that is made with another token expires no later than that one."""
        fields = validated_strictly(NewTokenSerializer, request.data)
        token, key = tokens.grant(request, signed_in_user(request), **fields)
        return Response(IssuedTokenSerializer({"token": token, "key": key}).data, status=201)


@extend_schema(responses={204: None})
@api_view(["DELETE"])
def revoke_token(request: Request, pk: int) -> Response:
    """Revoke a token of your own or, as an admin, of anyone in the team."""
    tokens.revoke_one(request, pk)
    return Response(status=204)


class Session(APIView):
    @extend_schema(responses=SessionSerializer)
    def get(self, request: Request) -> Response:
        """How long this browser may stay idle. Asking does not count as activity."""
        return Response({"seconds_left": None if request.auth else sessions.seconds_left(request)})

    @extend_schema(request=None, responses=SessionSerializer)
    def post(self, request: Request) -> Response:
        """Say that someone is at this browser, typing or listening."""
        if not request.auth:
            sessions.note_activity(request)
        return self.get(request)


def _confirmed_user(request: Request) -> User:
    user = signed_in_user(request)
    confirm_password(
        request, user, validated_strictly(PasswordSerializer, request.data)["password"]
    )
    return user
