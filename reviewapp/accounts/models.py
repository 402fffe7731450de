import secrets

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.utils import timezone

from reviewapp.accounts.configuration import DEFAULT_TEAM_NAME as DEFAULT_TEAM_NAME
from reviewapp.accounts.configuration import MAX_TEAM_NAME
from reviewapp.common.models import Changeable


class Team(models.Model):
    """The people who may see one another's conversations."""

    name = models.CharField(max_length=MAX_TEAM_NAME, unique=True)

    def __str__(self) -> str:
        return self.name


class Role(models.TextChoices):
    """Each role can do all that those before it can."""

    SCRIBE = "scribe", "Scribe"
    QA = "qa", "QA lead"
    ADMIN = "admin", "Admin"


def new_secret() -> str:
    return secrets.token_hex(32)


class User(AbstractBaseUser, Changeable):
    username = models.CharField(
        max_length=150, unique=True, validators=[UnicodeUsernameValidator()]
    )
    email = models.EmailField(blank=True)
    team = models.ForeignKey(Team, models.PROTECT, related_name="members")
    role = models.CharField(max_length=16, choices=Role, default=Role.SCRIBE)
    is_active = models.BooleanField(default=True)  # people are deactivated, so their work stays
    created_at = models.DateTimeField(default=timezone.now)
    is_site_admin = models.BooleanField(default=False)  # may start teams, but not enter them
    sso_issuer = models.CharField(max_length=255, default="", blank=True)
    sso_subject = models.CharField(max_length=255, default="", blank=True)
    session_generation = models.PositiveIntegerField(default=0)  # raising it ends every session
    browser_secret = models.CharField(max_length=64, default=new_secret)  # see keys.unsent_key

    objects = BaseUserManager["User"]()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["sso_issuer", "sso_subject"],
                condition=~models.Q(sso_subject=""),
                name="one_account_an_identity",
            ),
        )

    def get_session_auth_hash(self) -> str:
        return f"{super().get_session_auth_hash()}.{self.session_generation}"

    @property
    def uses_sso(self) -> bool:
        return bool(self.sso_subject)

    def has_role(self, role: Role) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)

    @property
    def is_lead(self) -> bool:
        return self.has_role(Role.QA)

    @property
    def is_admin(self) -> bool:
        return self.has_role(Role.ADMIN)


class Token(models.Model):
    """An API key. Only its hash is kept, so a copy of the database signs nobody in."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    sha256 = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    name = models.CharField(max_length=100, default="")
    last_used_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return f"token {self.pk}"

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= timezone.now()


class Invitation(models.Model):
    """A link on which one person chooses a password, once. Only its hash is kept."""

    team = models.ForeignKey(Team, models.PROTECT, related_name="invitations")
    username = models.CharField(max_length=150, validators=[UnicodeUsernameValidator()])
    role = models.CharField(max_length=16, choices=Role)
    # Set where the account exists already, and its password has been reset.
    user = models.OneToOneField(User, models.CASCADE, null=True, related_name="+")
    sha256 = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ("username", "id")

    def __str__(self) -> str:
        return f"invitation {self.pk}"

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= timezone.now()


class Action(models.TextChoices):
    """The values are stored and forwarded, so they never change. A new one needs no migration."""

    LIST = "list", "Saw a list"
    READ = "read", "Read"
    LISTEN = "listen", "Listened"
    EXPORT = "export", "Exported"
    UPLOAD = "upload", "Uploaded"
    EDIT = "edit", "Edited"
    DELETE = "delete", "Deleted"
    EXPIRE = "expire", "Expired"
    PLACE_LEGAL_HOLD = "place_legal_hold", "Placed a legal hold"
    LIFT_LEGAL_HOLD = "lift_legal_hold", "Lifted a legal hold"
    CONFIGURE = "configure", "Changed a setting"
    READ_LOG = "read_log", "Read the log"
    EXPORT_LOG = "export_log", "Exported the log"
    RETRY_JOB = "retry_job", "Retried a job"
    BACK_UP = "back_up", "Backed up"
    RESTORE = "restore", "Restored"
    SIGN_IN = "sign_in", "Signed in"
    FAILED_SIGN_IN = "failed_sign_in", "Failed to sign in"
    SIGN_OUT = "sign_out", "Signed out"
    IDLE_SIGN_OUT = "idle_sign_out", "Signed out when idle"
    LOCK_OUT = "lock_out", "Locked out"
    UNLOCK = "unlock", "Unlocked"
    INVITE = "invite", "Invited"
    WITHDRAW_INVITATION = "withdraw_invitation", "Withdrew an invitation"
    ADD_USER = "add_user", "Added a person"
    CHANGE_ROLE = "change_role", "Changed a role"
    CHANGE_TEAM = "change_team", "Moved to another team"
    DEACTIVATE = "deactivate", "Deactivated"
    REACTIVATE = "reactivate", "Reactivated"
    CHANGE_PASSWORD = "change_password", "Changed a password"
    RESET_PASSWORD = "reset_password", "Reset a password"
    ADD_SECOND_STEP = "add_second_step", "Added a second step"
    REMOVE_SECOND_STEP = "remove_second_step", "Removed a second step"
    NEW_RECOVERY_CODES = "new_recovery_codes", "Made recovery codes"
    ISSUE_TOKEN = "issue_token", "Issued a token"
    REVOKE_TOKEN = "revoke_token", "Revoked a token"
    ADD_TEAM = "add_team", "Added a team"


class Via(models.TextChoices):
    BROWSER = "browser"
    TOKEN = "token"
    COMMAND = "command"
    SCHEDULE = "schedule"


class AccessEvent(models.Model):
    """A line of the access log. It holds no patient data, and outlives the conversation.

    The database refuses to change or remove one: see `sealing`.
    """

    at = models.DateTimeField(default=timezone.now)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="+", db_index=False)
    action = models.CharField(max_length=32)  # an Action
    conversation_id = models.BigIntegerField(null=True)
    subject = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    detail = models.CharField(max_length=200, default="")
    via = models.CharField(max_length=16, default="")  # a Via
    address = models.GenericIPAddressField(null=True)

    class Meta:
        # One for each search, in the order in which its lines are shown.
        indexes = (
            models.Index(fields=["team", "at", "id"], name="log_by_team"),
            models.Index(fields=["team", "action", "at", "id"], name="log_by_action"),
            models.Index(fields=["user", "at", "id"], name="log_by_user"),
            models.Index(fields=["user", "action", "at", "id"], name="log_by_user_action"),
            models.Index(fields=["conversation_id", "at", "id"], name="log_by_conversation"),
            models.Index(
                fields=["subject", "at", "id"],
                name="log_by_subject",
                condition=models.Q(subject__isnull=False),
            ),
        )

    def __str__(self) -> str:
        return f"{self.action} at {self.at}"
