from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("webhooks", "0001_initial")]

    operations = [
        migrations.AlterField(
            model_name="delivery",
            name="event",
            field=models.CharField(
                choices=[
                    ("conversation.checked", "Checked"),
                    ("conversation.failed", "Failed"),
                    ("conversation.rejected", "Rejected"),
                    ("conversation.released", "Released"),
                    ("conversation.amended", "Amended"),
                    ("conversation.withdrawn", "Withdrawn"),
                    ("webhook.test", "Test"),
                ],
                max_length=32,
            ),
        ),
    ]
