"""A frame of the page, with our scripts in it, out of reach of the page's own."""

import json
import re
from contextlib import suppress
from importlib.resources import files
from typing import Any, Self

from playwright.async_api import CDPSession, Error, Page

_SCRIPTS = files("aubebot.evidence.rendering.scripts")
PROBE = (_SCRIPTS / "probe.js").read_text("utf-8")
_TOOLS = "\n".join(
    (_SCRIPTS / f"{name}.js").read_text("utf-8")
    for name in ("page", "watch", "screens", "pinned", "record", "freeze")
)


class Frame:
    def __init__(self, tab: Page, session: CDPSession, frame_id: str) -> None:
        self.tab, self.session, self.id = tab, session, frame_id
        self._world: int | None = None
        self._children: dict[str, Self] = {}

    async def call(self, function: str, *arguments: Any) -> Any:
        """One of the functions in scripts/."""
        expression = f"{function}(...{json.dumps(arguments)})"
        return (await self.evaluate(expression)).get("value")

    async def child(self, number: int) -> Self | None:
        """A frame that `findFrames` has listed, unless it has gone since."""
        with suppress(Error, KeyError):
            element = await self.evaluate(f"iframes[{number}]", by_value=False)
            node = await self.session.send("DOM.describeNode", {"objectId": element["objectId"]})
            if (frame_id := node["node"]["frameId"]) not in self._children:
                session = await self._session_of(frame_id)
                self._children[frame_id] = type(self)(self.tab, session, frame_id)
            return self._children[frame_id]
        return None

    async def evaluate(self, expression: str, by_value: bool = True) -> dict[str, Any]:
        if self._world is not None:
            try:
                return await self._run(expression, by_value)
            except Error as error:  # the page may have replaced its document
                if not re.search("Cannot find context|was destroyed|navigated", error.message):
                    raise
        world = await self.session.send("Page.createIsolatedWorld", {"frameId": self.id})
        self._world = world["executionContextId"]
        await self._run(_TOOLS, True)
        return await self._run(expression, by_value)

    async def _run(self, expression: str, by_value: bool) -> dict[str, Any]:
        options = {"contextId": self._world, "returnByValue": by_value, "awaitPromise": True}
        answer = await self.session.send("Runtime.evaluate", options | {"expression": expression})
        result: dict[str, Any] = answer["result"]
        if "exceptionDetails" in answer:
            raise Error(result.get("description") or answer["exceptionDetails"]["text"])
        return result

    async def _session_of(self, frame_id: str) -> CDPSession:
        """A frame from another site has a process, and so a session, of its own."""
        for frame in self.tab.frames[1:]:
            with suppress(Error):
                session = await self.tab.context.new_cdp_session(frame)
                tree = await session.send("Page.getFrameTree")
                if tree["frameTree"]["frame"]["id"] == frame_id:
                    return session
        return self.session
