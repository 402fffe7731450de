import hashlib
from typing import Any

from django.conf import settings
from django.db import migrations, models

import reviewapp.learning.models


def keep_dismissed_terms(apps: Any, schema_editor: Any) -> None:
    """Their hashes were keyed by this, which a backup does not carry."""
    salt = hashlib.sha256(f"dismissed term{settings.SECRET_KEY}".encode()).hexdigest()
    apps.get_model("learning", "Rules").objects.update(dismissal_salt=salt)


class Migration(migrations.Migration):
    dependencies = [
        ("learning", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="rules",
            name="dismissal_salt",
            field=models.CharField(default=reviewapp.learning.models.new_salt, max_length=64),
        ),
        migrations.AlterField(
            model_name="run",
            name="kind",
            field=models.CharField(
                choices=[
                    ("aligned", "aligned"),
                    ("pooled", "pooled"),
                    ("confidence", "confidence"),
                    ("adapted", "adapted"),
                ],
                max_length=16,
            ),
        ),
        migrations.RunPython(keep_dismissed_terms, migrations.RunPython.noop),
    ]
