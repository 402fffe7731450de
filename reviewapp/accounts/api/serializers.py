from typing import Any

from rest_framework import serializers

from reviewapp.accounts import tokens
from reviewapp.accounts.configuration import MAX_TEAM_NAME
from reviewapp.accounts.models import Invitation, Role, Team, Token, User


class PersonSerializer(serializers.ModelSerializer[User]):
    uses_sso = serializers.BooleanField(help_text="Their role and team follow their groups.")
    has_second_step = serializers.BooleanField()
    is_locked = serializers.SerializerMethodField(help_text="At one address or more.")

    class Meta:
        model = User
        fields = (
            "id",
            "username",
            "role",
            "is_active",
            "is_site_admin",
            "uses_sso",
            "has_second_step",
            "is_locked",
            "last_login",
            "created_at",
        )

    def get_is_locked(self, person: User) -> bool:
        return person.pk in self.context["locked"]


class PersonChangeSerializer(serializers.Serializer[Any]):
    role = serializers.ChoiceField(Role.choices, required=False)
    is_active = serializers.BooleanField(required=False)


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    class Meta:
        model = Invitation
        fields = ("id", "username", "role", "expires_at")
        read_only_fields = ("expires_at",)


class LinkSerializer(serializers.Serializer[Any]):
    invitation = InvitationSerializer()
    url = serializers.URLField(help_text="It works once, and only this answer holds it.")


class TeamSerializer(serializers.ModelSerializer[Team]):
    people = serializers.IntegerField(help_text="How many are active.")

    class Meta:
        model = Team
        fields = ("id", "name", "people")


class NewTeamSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=MAX_TEAM_NAME)
    admin = serializers.CharField(help_text="The username of its first admin.")


class TokenSerializer(serializers.ModelSerializer[Token]):
    class Meta:
        model = Token
        fields = ("id", "name", "created_at", "expires_at", "last_used_at")
        extra_kwargs = {"last_used_at": {"help_text": "To within ten minutes."}}  # noqa: RUF012


class NewTokenSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=tokens.MAX_NAME)
    days = serializers.IntegerField(
        default=tokens.DEFAULT_DAYS, min_value=1, max_value=tokens.MAX_DAYS
    )


class IssuedTokenSerializer(serializers.Serializer[Any]):
    token = TokenSerializer()
    key = serializers.CharField(help_text="Only this answer holds it.")


class PasswordSerializer(serializers.Serializer[Any]):
    password = serializers.CharField(trim_whitespace=False, help_text="The present one.")


class PasswordChangeSerializer(PasswordSerializer):
    new_password = serializers.CharField(trim_whitespace=False)


class SecondStepSerializer(serializers.Serializer[Any]):
    is_on = serializers.BooleanField()
    recovery_codes_left = serializers.IntegerField()


class AppSecretSerializer(serializers.Serializer[Any]):
    secret = serializers.CharField(help_text="In base 32.")
    uri = serializers.CharField(help_text="For a QR code.")


class CodeSerializer(serializers.Serializer[Any]):
    code = serializers.CharField(max_length=32)


class RecoveryCodesSerializer(serializers.Serializer[Any]):
    recovery_codes = serializers.ListField(child=serializers.CharField())


class SessionSerializer(serializers.Serializer[Any]):
    seconds_left = serializers.FloatField(
        allow_null=True, help_text="Until the idle sign-out. Null for a token."
    )
