from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_manage_people"),
        ("conversations", "0003_estimate_accuracy"),
        ("jobs", "0002_presence_and_chores"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="conversation",
            name="queue_by_accuracy",
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("text_expired_at__isnull", False)),
                fields=["team"],
                name="conversation_expired",
            ),
        ),
    ]
