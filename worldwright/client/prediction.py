"""What to show: the server's state, a forecast while it is silent, and the way from the one back to the other."""

from dataclasses import replace

from logic_engine.state import Engine
from logic_engine.world.schema import TICKS_A_SECOND
from worldwright.client.forecast import Forecast
from worldwright.client.view import View
from worldwright.live.controls import Controls
from worldwright.live.protocol import Act

SILENT_TICKS = 3
"""An update that is later than this is missing, and not merely delayed."""
MAX_PREDICTED_TICKS = 30 * TICKS_A_SECOND


class Prediction:
    """It reads no clock: `now` is in seconds, from any start. Without an engine it only follows the server."""

    def __init__(self, confirmed: View, now: float, engine: Engine | None) -> None:
        self.confirmed = confirmed
        self.controls = Controls()
        self.engine = engine
        self._heard_at = now
        self._forecast: Forecast | None = None
        self._lead = 0
        """How many of the waiting deeds have been shown already."""
        self._shown: View | None = None

    def hear(self, confirmed: View, now: float) -> None:
        """The server is right. What was shown and is still waiting there is played again on top of its state."""
        self.controls.catch_up(confirmed.ack, confirmed.left)
        if forecast := self._forecast:
            self._lead = self.controls.deeds - forecast.controls.deeds
        self._lead = max(0, min(self._lead, self.controls.deeds))
        self.confirmed, self._heard_at, self._forecast, self._shown = confirmed, now, None, None

    def add(self, act: Act, now: float) -> Act:
        forecast = self._forecast_until(now)  # an action counts from when it is given
        act = self.controls.add(act)
        if forecast:
            forecast.controls.add(act)
        return act

    def view(self, now: float) -> View:
        if forecast := self._forecast_until(now):
            return forecast.view()
        if not (self._lead and self.engine and self.confirmed.avatar):
            return self.confirmed
        if self._shown is None:
            confirmed, avatar = self.confirmed, self.confirmed.avatar
            ahead = self._replayed(self.engine).view().tables["creatures"][avatar]
            tables = {**confirmed.tables, "creatures": {**confirmed.tables["creatures"], avatar: ahead}}
            self._shown = replace(confirmed, tables=tables, predicted=True)
        return self._shown

    def _forecast_until(self, now: float) -> Forecast | None:
        missed = min(int((now - self._heard_at) * TICKS_A_SECOND), MAX_PREDICTED_TICKS)
        if not (self.engine and self.confirmed.playing and missed >= SILENT_TICKS):
            return None
        self._forecast = forecast = self._forecast or self._replayed(self.engine)
        while forecast.ticks < missed:
            forecast.step()
        return forecast

    def _replayed(self, engine: Engine) -> Forecast:
        forecast = Forecast(engine, self.confirmed, self.controls)
        while self.controls.deeds - forecast.controls.deeds < self._lead and not forecast.is_over:
            forecast.step()
        forecast.ticks = 0
        return forecast
