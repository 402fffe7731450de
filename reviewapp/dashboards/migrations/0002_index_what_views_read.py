from typing import Any

import django.db.models.deletion
from django.db import migrations, models
from django.db.models.functions import Left, Length

LONGEST_HEARD_AS = 600


def shorten_what_cannot_be_indexed(apps: Any, editor: Any) -> None:
    mishearings = apps.get_model("dashboards", "Mishearing").objects.using(editor.connection.alias)
    too_long = mishearings.alias(length=Length("heard_as")).filter(length__gt=LONGEST_HEARD_AS)
    too_long.update(heard_as=Left("heard_as", LONGEST_HEARD_AS))
    if editor.connection.vendor == "postgresql":  # it indexes no table with checks pending
        editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("dashboards", "0001_initial")]

    operations = [
        migrations.RunPython(shorten_what_cannot_be_indexed, migrations.RunPython.noop),
        migrations.RemoveIndex(
            model_name="fact",
            name="fact_waits",
        ),
        migrations.AlterField(
            model_name="mishearing",
            name="term",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="dashboards.term",
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(
                fields=[
                    "team",
                    "stratum",
                    "cluster",
                    "week",
                    "engine",
                    "model",
                    "scribe",
                    "released_at",
                    "words",
                    "flags",
                    "right_flags",
                    "heard_flags",
                    "critical_amendments",
                    "drugs_errors",
                    "disorders_errors",
                    "procedures_errors",
                    "anatomy_errors",
                    "physiology_errors",
                    "other_errors",
                    "errors",
                    "audio_ms",
                    "heard_ms",
                    "due",
                    "on_time",
                    "caught_flagged",
                    "caught_unflagged",
                    "turnaround_s",
                ],
                name="fact_releases",
            ),
        ),
        migrations.AddIndex(
            model_name="mishearing",
            index=models.Index(fields=["term", "team", "heard_as"], name="mishearing_wordings"),
        ),
    ]
