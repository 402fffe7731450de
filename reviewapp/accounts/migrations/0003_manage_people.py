from datetime import datetime, timedelta
from typing import Any

import django.contrib.auth.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models
from django.utils import timezone

import reviewapp.accounts.models


def in_90_days() -> datetime:
    return timezone.now() + timedelta(days=90)


def make_the_first_admin_a_site_admin(apps: Any, editor: Any) -> None:
    users = apps.get_model("accounts", "User").objects.using(editor.connection.alias)
    if first := users.filter(role="admin", is_active=True).order_by("pk").first():
        users.filter(pk=first.pk).update(is_site_admin=True)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_describe_access")]

    operations = [
        migrations.AddField("user", "is_site_admin", models.BooleanField(default=False)),
        migrations.AddField(
            "user", "sso_issuer", models.CharField(blank=True, default="", max_length=255)
        ),
        migrations.AddField(
            "user", "sso_subject", models.CharField(blank=True, default="", max_length=255)
        ),
        migrations.AddField("user", "session_generation", models.PositiveIntegerField(default=0)),
        # Those who exist get one secret between them. Their keys differ, as each names its user.
        migrations.AddField(
            "user",
            "browser_secret",
            models.CharField(default=reviewapp.accounts.models.new_secret, max_length=64),
        ),
        migrations.AddConstraint(
            "user",
            models.UniqueConstraint(
                condition=models.Q(("sso_subject", ""), _negated=True),
                fields=("sso_issuer", "sso_subject"),
                name="one_account_an_identity",
            ),
        ),
        migrations.AlterModelOptions("token", {"ordering": ("-id",)}),
        migrations.AddField("token", "name", models.CharField(default="", max_length=100)),
        migrations.AddField("token", "last_used_at", models.DateTimeField(null=True)),
        migrations.AlterField(
            "token", "expires_at", models.DateTimeField(default=in_90_days), preserve_default=False
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        max_length=150,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("scribe", "Scribe"), ("qa", "QA lead"), ("admin", "Admin")],
                        max_length=16,
                    ),
                ),
                ("sha256", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="invitations",
                        to="accounts.team",
                    ),
                ),
                (
                    "user",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={"ordering": ("username", "id")},
        ),
        migrations.RunPython(make_the_first_admin_a_site_admin, migrations.RunPython.noop),
    ]
