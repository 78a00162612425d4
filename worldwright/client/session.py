"""Playing in, or watching, a world on a server."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Self

from websockets.exceptions import ConnectionClosed

from logic_engine.state import Engine
from logic_engine.world import TICKS_A_SECOND, load_engine
from world_record.creatures import Report
from world_record.errors import ConflictError, InputError, WorldwrightError
from worldwright.client.link import Link
from worldwright.client.prediction import Prediction
from worldwright.client.transport import error_for
from worldwright.client.view import View
from worldwright.errors import UnreachableError
from worldwright.inputs import checking
from worldwright.live.protocol import Act, ActionName, Closing, EditNotice, Join, Leave, Look, Seen, Welcome
from worldwright.simulation.one_thread import on_one_thread

log = logging.getLogger(__name__)

EVENTS_KEPT = 1_000


class Session:
    """It keeps up with the server on a thread of its own, and reconnects until it is closed. Threads may share it."""

    welcome: Welcome

    def __init__(
        self,
        url: str,
        headers: Mapping[str, str],
        join: Join,
        timeout_s: float,
        on_update: Callable[[View], None] | None = None,
    ) -> None:
        self.edits: deque[EditNotice] = deque(maxlen=EVENTS_KEPT)
        self.reports: deque[Report] = deque(maxlen=EVENTS_KEPT)
        self.connected = False
        self._join, self._look, self._on_update = join, Look(), on_update
        self._prediction: Prediction | None = None
        self._complaint: WorldwrightError | None = None
        self._ended: WorldwrightError | None = None
        self._changed = threading.Condition()
        self._link = Link(url, headers, self._greeting, self._receive, self._dropped)
        self._link.open()
        try:
            with self._changed:
                if not self._changed.wait_for(lambda: self._prediction or self._ended, timeout_s):
                    raise UnreachableError(f"no snapshot came from {url} in {timeout_s:g} s")
            prediction = self._present()
            prediction.engine = _same_engine(self.welcome) if join.cells else None
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Leaves the world, and takes the avatar out of it."""
        self._end(InputError("this session is closed"))
        self._link.close(Leave() if self.connected else None)

    @property
    def confirmed(self) -> View:
        """The last state that the server sent."""
        return self._present().confirmed

    def view(self) -> View:
        """The state to show now: the server's, or a prediction where that is missing."""
        with self._changed, self._predicting():
            return self._present().view(time.monotonic())

    def act(self, action: ActionName, times: int = 1, *, hold: bool = False) -> int:
        """Queues a step, a blow or a shot, and returns its `seq`. It is carried out once, even across an outage."""
        with checking("act"):
            act = Act(action=action, times=times, hold=hold)
        with self._changed, self._predicting():
            prediction = self._present()
            me = prediction.confirmed.tables["creatures"].get(prediction.confirmed.avatar or "")
            if me is None:
                raise InputError("a spectator cannot act; use `join`")
            if "body" not in me:
                raise ConflictError("your avatar is dead; join again for a new one")
            act = prediction.add(act, time.monotonic())
            if self.connected:
                self._link.send(act)
            return prediction.controls.received

    def look(self, **changes: Any) -> None:
        """Sets any of `at`, `radius`, `cursor` and `selection`."""
        with checking("look"):
            look = Look(**changes)
        with self._changed:
            self._present()
            self._look = Look(**self._look.model_dump(exclude_unset=True) | changes)
            if self.connected:
                self._link.send(look)

    def wait(self, until: Callable[[View], object] | None = None, timeout: float = 30) -> View:
        """The first confirmed state that meets the condition. Without one, the first with all actions finished."""
        is_met = until or self._is_finished
        with self._changed:
            if not self._changed.wait_for(lambda: is_met(self.confirmed), timeout):
                cause = "" if self.confirmed.playing else "; the world is paused"
                raise TimeoutError(f"not so after {timeout:g} s{cause if self.connected else '; no connection'}")
            return self.confirmed

    def views(self) -> Iterator[View]:
        """The view whenever it changes, outages included. A loop that is slow skips to the latest."""
        last = None
        while True:
            with self._changed:
                view = self.view()
                while view is last or (last and view.predicted and last.predicted and view.tick == last.tick):
                    self._changed.wait(1 / TICKS_A_SECOND / 2)
                    view = self.view()
            yield (last := view)

    def _present(self) -> Prediction:
        if self._ended or self._prediction is None:
            raise self._ended or UnreachableError("the session has not begun")
        return self._prediction

    def _predicting(self) -> AbstractContextManager[None]:
        return on_one_thread(self.welcome.engine) if self._present().engine else nullcontext()

    def _is_finished(self, view: View) -> bool:
        body = view.me and view.me.body
        return not (body and (self._present().controls.deeds or body["progress"]))

    def _greeting(self) -> Join:
        if self._prediction is None:
            return self._join
        view = self._prediction.confirmed
        again = {"resume": self.welcome.viewer, "since": Seen(version=view.version, tick=view.tick)}
        # If the seat has been given up, a new avatar starts where the old one was.
        place = self._look.model_dump(include={"at", "radius"}, exclude_unset=True)
        return self._join.model_copy(update=again | place | ({"at": view.me.at} if view.me else {}))

    def _receive(self, message: dict[str, Any]) -> None:
        match message["type"]:
            case "welcome":
                self._welcomed(Welcome.model_validate(message))
            case "snapshot" | "delta":
                self._update(message)
            case "error":
                self._complaint = error_for(message["status"], message["detail"])
                is_passing = message["status"] == 503 and self._prediction  # the database is down, so keep trying
                if not (self.connected or is_passing):
                    self._end(self._complaint)
                    self._link.close()
                elif message["status"] not in (404, 409):
                    log.warning("The server says: %s", message["detail"])

    def _welcomed(self, welcome: Welcome) -> None:
        with self._changed:
            if prediction := self._prediction:
                if self._join.cells and welcome.weights != self.welcome.weights:
                    prediction.engine = _same_engine(welcome)
                self._link.send(self._look)
                for act in prediction.controls.unfinished():
                    if (act.seq or 0) > welcome.received:
                        self._link.send(act)
            self.welcome, self.connected = welcome, True

    def _update(self, message: dict[str, Any]) -> None:
        with self._changed:
            prediction, now = self._prediction, time.monotonic()
            if prediction and message["type"] == "delta":
                view = prediction.confirmed.after(message)
            else:
                view = View.of(message, self.welcome.avatar)
            self.edits.extend(map(EditNotice.model_validate, message.get("edits", ())))
            self.reports.extend(map(Report.model_validate, message.get("reports", ())))
            if prediction:
                prediction.hear(view, now)
            else:
                self._prediction = Prediction(view, now, None)
                self._prediction.controls.received = self.welcome.received
            self._changed.notify_all()
        if self._on_update:
            try:
                self._on_update(view)
            except Exception:
                log.exception("on_update failed")

    def _dropped(self, cause: Exception) -> bool:
        self.connected = False
        if isinstance(cause, ConnectionClosed) and cause.rcvd and cause.rcvd.code in tuple(Closing):
            self._end(self._complaint or UnreachableError(str(cause)))
        elif self._prediction is None:
            self._end(self._complaint or UnreachableError(f"cannot open a live connection: {cause}"))
        return self._ended is None

    def _end(self, cause: WorldwrightError) -> None:
        with self._changed:
            self._ended = self._ended or cause
            self._changed.notify_all()


def _same_engine(welcome: Welcome) -> Engine | None:
    engine = load_engine(welcome.engine)
    if engine.digest != welcome.weights:
        log.warning("The server's engine has other weights than this client's, so outages will not be predicted")
        return None
    return engine
