"""What a site's operators need: jobs, health, metrics, the doctor and backups."""
