"""Players' inboxes, and the outbox of what must be pushed or mailed.

All these keys share one hash tag, so a notice and its deliveries are written together.
"""

from goldtower_backend.notices.inboxes import InboxStore, NoticeUpdate, StoredInbox, StoredNotice
from goldtower_backend.notices.outbox import Channel, Outbox

__all__ = ["Channel", "InboxStore", "NoticeUpdate", "Outbox", "StoredInbox", "StoredNotice"]
