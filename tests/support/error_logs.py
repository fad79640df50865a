"""Collects the error logs of a deployment's services. An unexpected error fails the test."""

import json
import logging
from contextlib import contextmanager

ERROR_LEVELS = ("error", "critical")
# Celery logs these while a test makes Redis unreachable. Our code logs outages as warnings.
CELERY_OUTAGE_EVENTS = ("consumer: Cannot connect to", "UNABLE TO RESTORE", "EMERGENCY DUMP STATE")


class ErrorLogs(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self._files, self._in_process_entries = [], []
        self._allowed = [{"event": each} for each in CELERY_OUTAGE_EVENTS]

    def add_file(self, path):
        self._files.append(path)

    @contextmanager
    def capture_this_process(self):
        logging.root.addHandler(self)
        try:
            yield
        finally:
            logging.root.removeHandler(self)

    def emit(self, record):
        if record.name.startswith("goldtower"):  # Other loggers also serve the test itself.
            self._in_process_entries.append(vars(record) | {"event": record.getMessage()})

    def allow(self, **fields):
        """Accept the errors that have these fields. Each value may be a substring of the field."""
        self._allowed.append(fields)

    def list_unexpected(self):
        entries = self._in_process_entries + [e for path in self._files for e in _read_errors(path)]
        return [entry for entry in entries if not self._is_allowed(entry)]

    def _is_allowed(self, entry):
        return any(
            all(value in str(entry.get(name)) for name, value in fields.items())
            for fields in self._allowed
        )


def _read_errors(path):
    # Only whole lines: a killed process may have written part of one.
    for line in path.read_text().split("\n")[:-1]:
        if line.startswith("Traceback"):
            yield {"event": "uncaught exception", "log": path.read_text()[-2000:]}
        elif line.startswith("{") and (entry := json.loads(line))["level"] in ERROR_LEVELS:
            yield entry
