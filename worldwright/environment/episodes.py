"""Episodes on a private copy of a world's simulation."""

import io
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import ParallelEnv
from PIL import Image

from logic_engine.world import TICKS_A_SECOND, Action
from world_record.errors import InputError
from world_record.geometry import Box, Cell, Point, step
from worldwright import studio
from worldwright.environment.rewards import Turn, default_reward
from worldwright.environment.senses import Observation, Senses
from worldwright.environment.settings import AgentSettings, Settings
from worldwright.inputs import checking
from worldwright.simulation.frame import Frame
from worldwright.simulation.lives import EngineName
from worldwright.world import World

PICTURE_PIXELS = 384
Infos = dict[str, dict[str, Any]]


@dataclass
class _Player:
    avatar: str
    start: Point
    goal: Point | None
    visited: set[Cell]


class WorldEnv(ParallelEnv[str, Observation, int], EzPickle):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = {
        "name": "worldwright_v0",
        "render_modes": ["rgb_array"],
        "render_fps": TICKS_A_SECOND,
        "is_parallelizable": True,
    }

    def __init__(
        self,
        world: World | str,
        *,
        db: str | Path | None = None,
        engine: EngineName = "learned",
        version: int | None = None,
        tick: int | None = None,
        reward: Callable[[Turn], float] = default_reward,
        finished: Callable[[Turn], bool] | None = None,
        **settings: Any,
    ) -> None:
        """`world` is a World, or an id or a name to open with `db` and `engine`. `settings` are those of Settings."""
        with checking("environment"):
            self._settings = chosen = Settings(**settings)
        if not isinstance(world, World | str):
            raise InputError("an environment runs in this process: give a World from `worldwright.open`, or its id")
        opened = studio.open(world, db=db, engine=engine) if isinstance(world, str) else world
        self._origin = opened.detached(version, tick)
        start = self._origin.frame
        for avatar_id in start.avatars:
            self._origin.leave(avatar_id)
        pinned = {"db": db, "engine": engine, "version": start.version, "tick": start.tick}
        EzPickle.__init__(self, world, reward=reward, finished=finished, **pinned, **settings)
        self._reward, self._finished = reward, finished
        self._senses = Senses(chosen.sight, chosen.ticks_per_step)
        self._random = np.random.default_rng()
        self._simulation = self._origin.copy()
        self._players: dict[str, _Player] = {}
        self._cycles = 0
        self.max_cycles, self.render_mode = chosen.max_cycles, chosen.render_mode
        self.possible_agents = list(chosen.agents)
        self.agents: list[str] = []
        self.observation_spaces = {agent: self._senses.space() for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(len(Action)) for agent in self.possible_agents}
        self.state_space = spaces.Box(-1, 1, (len(chosen.agents) * spaces.flatdim(self._senses.space()),), np.float32)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    @property
    def frame(self) -> Frame:
        """The episode's whole world at this tick."""
        return self._simulation.frame

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """The seed picks where the agents start. All else follows from the world and their actions."""
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self._simulation, self._cycles, self.agents = self._origin.copy(), 0, []
        self._players = {agent: self._enter(agent, settings) for agent, settings in self._settings.agents.items()}
        self.agents = list(self.possible_agents)
        return {agent: self._observe(agent) for agent in self.agents}, self._infos()

    def step(
        self, actions: Mapping[str, int]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """An agent without an action waits."""
        turns = self._play(self._checked(actions))
        self._cycles += 1
        rewards = {turn.agent: float(self._reward(turn)) for turn in turns}
        terminations = {turn.agent: self._is_over(turn) for turn in turns}
        truncations = {agent: self._cycles >= self.max_cycles and not over for agent, over in terminations.items()}
        observations, infos = {agent: self._observe(agent) for agent in self.agents}, self._infos()
        for turn in turns:
            if terminations[turn.agent]:
                self._simulation.leave(turn.after.id)  # or it would stand on the goal, in the others' way
        self.agents = [agent for agent in self.agents if not (terminations[agent] or truncations[agent])]
        return observations, rewards, terminations, truncations, infos

    def state(self) -> NDArray[np.float32]:
        """Every agent's observation, flattened; zeros for those that are out."""
        parts = np.zeros(self.state_space.shape, np.float32).reshape(len(self.possible_agents), -1)
        for agent in self.agents:
            flat = spaces.flatten(self._senses.space(), self._observe(agent))
            parts[self.possible_agents.index(agent)] = np.asarray(flat)
        return parts.ravel()

    def render(self) -> NDArray[np.uint8] | None:
        """A map that holds every agent."""
        if self.render_mode is None:
            return None
        frame = self.frame
        places = [frame.creatures[each].at for each in frame.avatars] or [self._settings.at]
        box = Box.holding(places).grown(2 * self._settings.sight)
        picture = frame.picture(*box.centre, max(box.x1 - box.x0, box.y1 - box.y0), PICTURE_PIXELS)
        return np.array(Image.open(io.BytesIO(picture)).convert("RGB"))

    def _enter(self, agent: str, settings: AgentSettings) -> _Player:
        heading, share = self._random.random(2).tolist()
        at = settings.at or step(self._settings.at, 360 * heading, self._settings.spread * math.sqrt(share))
        centred = math.floor(at[0]) + 0.5, math.floor(at[1]) + 0.5
        avatar = self._simulation.join(agent, centred, settings.kind, attributes={"ranged": True} | settings.attributes)
        body = self.frame.creatures[avatar]
        return _Player(avatar, body.at, settings.goal or self._settings.goal, {body.cell})

    def _checked(self, actions: Mapping[str, int]) -> dict[str, Action]:
        if not self._players:
            raise InputError("call `reset` before `step`")
        for agent, action in actions.items():
            if agent not in self._players:
                raise InputError(f"there is no agent {agent!r}")
            if agent in self.agents and not self.action_space(agent).contains(action):
                raise InputError(f"{agent}'s action is {action!r}; actions run from 0 to {len(Action) - 1}")
        return {agent: Action(int(actions.get(agent, Action.WAIT))) for agent in self.agents}

    def _play(self, actions: Mapping[str, Action]) -> list[Turn]:
        """Each action begins once, on the step's first tick at which its agent is ready."""
        previous = frame = self.frame
        players = {agent: self._players[agent] for agent in actions}
        waiting = {players[agent].avatar: action for agent, action in actions.items()}
        for _ in range(self._settings.ticks_per_step):
            ready = [avatar for avatar in waiting if frame.creatures[avatar].is_ready]
            frame = self._simulation.tick({avatar: waiting.pop(avatar) for avatar in ready})
        turns = []
        for agent, player in players.items():
            before, after = previous.creatures[player.avatar], frame.creatures[player.avatar]
            is_new = after.cell not in player.visited
            player.visited.add(after.cell)
            turns.append(Turn(agent, actions[agent], before, after, is_new, player.goal, previous, frame))
        return turns

    def _is_over(self, turn: Turn) -> bool:
        return not turn.after.alive or bool(self._finished(turn) if self._finished else turn.arrived)

    def _observe(self, agent: str) -> Observation:
        player, frame = self._players[agent], self.frame
        return self._senses.observe(frame, frame.creatures[player.avatar], player.start, player.goal)

    def _infos(self) -> Infos:
        frame = self.frame
        bodies = {agent: frame.creatures[self._players[agent].avatar] for agent in self.agents}
        return {agent: {"at": body.at, "health": body.health, "tick": frame.tick} for agent, body in bodies.items()}


parallel_env = WorldEnv
