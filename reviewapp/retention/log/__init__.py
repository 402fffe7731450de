"""The access log, as admins and their security systems read it."""
