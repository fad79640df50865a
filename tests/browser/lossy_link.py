"""A WebSocket interceptor between a page and its gateway, which can drop messages."""

import json


class LossyLink:
    """Drops the page's messages that satisfy the predicates `drops_incoming` and `drops_outgoing`.

    `cut` closes the socket and clears both predicates.
    """

    def __init__(self):
        self.drops_incoming = self.drops_outgoing = None
        self.sent, self.received = [], []

    async def intercept_socket(self, user):
        await user.page.route_web_socket("**/socket", self._connect)
        await user.page.reload()

    def has_result_for(self, call):
        ids = {each["id"] for each in self.sent if each.get("call") == call}
        return any(each.get("id") in ids and "result" in each for each in self.received)

    async def cut(self):
        for end in self._ends:
            await end.close()
        self.drops_incoming = self.drops_outgoing = None

    def _connect(self, page):
        gateway = page.connect_to_server()
        self._ends = gateway, page

        def to_gateway(text):
            self.sent.append(message := json.loads(text))
            if not (self.drops_outgoing and self.drops_outgoing(message)):
                gateway.send(text)

        def to_page(text):
            self.received.append(message := json.loads(text))
            if not (self.drops_incoming and self.drops_incoming(message)):
                page.send(text)

        page.on_message(to_gateway)
        gateway.on_message(to_page)
