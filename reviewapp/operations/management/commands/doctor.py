import json
import sys
from dataclasses import asdict
from typing import Any

from django.core.management import CommandParser

from reviewapp.common.commands import SiteCommand
from reviewapp.operations.doctor.examining import examine
from reviewapp.operations.doctor.findings import Finding, Level, counted

_ITEMS_SHOWN = 5
_INDENT = " " * 22


class Command(SiteCommand):
    help = "Look for set-up faults, missing files and orphans. It exits 1 if it finds a fault."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true", help="print every finding as JSON")
        parser.add_argument(
            "--repair",
            action="store_true",
            help="remove orphans and remake derived files; safe while the site runs",
        )
        parser.add_argument(
            "--checksums", action="store_true", help="also read every recording and check its hash"
        )

    def handle(self, *args: Any, repair: bool, checksums: bool, **options: Any) -> None:
        findings = []
        for check, finding in examine(repairs=repair, reads_audio=checksums):
            findings.append({"check": check} | asdict(finding))
            if not options["json"]:
                self._show(check, finding)
        levels = [finding["level"] for finding in findings]
        faults, warnings = levels.count(Level.FAULT), levels.count(Level.WARNING)
        if options["json"]:
            self.stdout.write(json.dumps({"ok": not faults, "findings": findings}, indent=2))
        else:
            self.stdout.write(f"\n{counted(faults, 'fault')}, {counted(warnings, 'warning')}.")
        if faults:
            sys.exit(1)

    def _show(self, check: str, finding: Finding) -> None:
        styles = {Level.OK: self.style.SUCCESS, Level.WARNING: self.style.WARNING}
        level = styles.get(finding.level, self.style.ERROR)(f"{finding.level:<9}")
        self.stdout.write(f"{level}{check.replace('_', ' '):<13}{finding.message}")
        for item in finding.items[:_ITEMS_SHOWN]:
            self.stdout.write(f"{_INDENT}  {item}")
        if (more := len(finding.items) - _ITEMS_SHOWN) > 0:
            self.stdout.write(f"{_INDENT}  and {more:,} more, which --json lists")
        if finding.advice:
            self.stdout.write(_INDENT + finding.advice)
