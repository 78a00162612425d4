"""Plans one region: measure, agree the borders, decide, then lay out settlements, roads and countryside."""

from dataclasses import replace
from threading import Condition

import numpy as np
from cachetools import LRUCache, cached
from propcache.api import cached_property

from planner.chance import between, digest, pick
from planner.choosing import Decider, Question, choose_jointly
from planner.commitments import commitments
from planner.countryside import Countryside
from planner.macro import Circumstances, macro_subject
from planner.names import place_name
from planner.network import is_market
from planner.noise import Floats
from planner.plans import MacroChoice, RegionPlan, StreetPattern
from planner.roads import APPROACH_M, Roads, is_reachable
from planner.sites import RADIUS_M, Charter, Sites, find_sites, setting_at
from planner.situation import Situation
from planner.start import MEADOW_M, ORIGIN
from planner.survey import survey
from planner.terrain import hold, planned_terrain
from planner.things import gap_m, owner_of, planned_id
from world_record.features import MEMBER_MARK, WorldObject
from world_record.plan_edits import Fixture, PlanRegion

REGION_KINDS = frozenset({
    "village", "town", "road", "bridge", "dock", "sign", "field", "barn", "forest", "lake", "mountain",
    "tower", "castle", "windmill", "lighthouse", "statue", "campfire", "tent",
})  # fmt: skip
"""All that a region's plan can hold."""
ELBOW_ROOM_M = 280
"""Between the rims of a region's own settlement and any other."""
_PATTERNS: dict[str, tuple[StreetPattern, ...]] = {"village": ("linear", "radial"), "town": ("radial", "grid")}


@cached(LRUCache(maxsize=320), condition=Condition())
def plan_region(situation: Situation, decider: Decider) -> RegionPlan:
    """Threads that ask for one region at the same time share one plan, and so one call of a model."""
    return RegionPlanner(situation).plan(decider)


class RegionPlanner:
    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._country, self._region, self._seed = situation.country, situation.region, situation.seed
        self._ground = ground = survey(self._country, self._region)
        self._terrain = planned_terrain(self._country, situation.paints, ground.xs.flatten(), ground.ys.flatten())
        self._commitments = commitments(self._country, situation.lanes, self._region)
        self._wished = [item for wish in situation.met for item in wish.objects]
        self._own, self._guests = self._given_settlements()
        self._guests_on_roads = sum(is_reachable(ground, guest) for guest in self._guests)

    @cached_property
    def question(self) -> Question:
        situation, nature = self._situation, self._country.nature
        wild = any(
            paint.land_use == "wilderness" and paint.area.holds(situation.box.centre) for paint in situation.paints
        )
        here = Circumstances(
            nature.brief, self._ground, self._terrain, self._commitments, self._sites, self._own,
            guests=self._guests_on_roads,
            is_market=is_market(nature, self._region), untouched=nature.blank or wild,
        )  # fmt: skip
        subject = macro_subject(here)
        # Keyed by what is asked, so that an intent next door which changes none of it gets the same answer.
        key = digest("macro", situation.recipe.model_dump_json(), self._seed, subject.facts, size=16)
        return Question(MacroChoice, {"region": subject}, self._seed, f"{situation.recipe.digest}:{key}")

    def plan(self, decider: Decider) -> RegionPlan:
        verdict = decider.score(self.question)
        choice = MacroChoice(**choose_jointly(verdict.scores["region"], self.question.subjects["region"].rules))
        charters = [*self._own_charter(choice), *self._guests]
        clear_m = gap_m(self._obstacles, self._ground.xs, self._ground.ys)
        roads = Roads(self._country, self._ground, charters, clear_m, choice.transport)
        roads.connect(self._commitments.roads)
        countryside = self._countryside(choice, charters, roads)  # first, for a dock adds an entrance
        settlements = [self._settlement(charter, roads) for charter in charters]
        objects = (
            *(item for item, charter in zip(settlements, charters, strict=True) if not charter.stored),
            *roads.objects,
            *countryside,
            *(item for item in self._wished if self._situation.holds(item.at)),
        )
        return RegionPlan(
            region=self._region,
            key=digest("region", self._situation.key, self._region, size=16),
            decided_by=verdict.decided_by,
            choice=choice,
            commitments=self._commitments,
            objects=objects,
        )

    def _given_settlements(self) -> tuple[Charter | None, list[Charter]]:
        """The region's own settlement where that is fixed, and those that designers have asked for or made."""
        situation = self._situation
        stored = {
            fixture.id: _fixed_charter(fixture)
            for fixture in situation.fixtures
            if fixture.kind in _PATTERNS and situation.holds(fixture.at)
        }
        wished = {wish.charter.id: wish.charter for wish in situation.met if wish.charter and situation.holds(wish.at)}
        guests = [
            replace(stored.pop(identity), inside=charter.inside) if identity in stored else self._named(charter)
            for identity, charter in wished.items()
        ]
        pinned = [identity for identity in stored if (owner := owner_of(identity)) and owner[1] == self._region]
        own = stored.pop(pinned[0]) if pinned else None
        village = situation.start.village
        if not own and village and situation.holds(village):
            is_free = gap_m(situation.kept_by_reroll, *np.array([village]).T)[0] > RADIUS_M["village"]
            own = Charter("", "village", village, RADIUS_M["village"]) if is_free else None
        return own, [*guests, *stored.values()]

    def _named(self, charter: Charter) -> Charter:
        setting = setting_at(self._ground, charter.at, charter.radius_m)
        return replace(
            charter,
            name=charter.name or place_name(self._seed, charter.id, setting=setting),
            street_pattern=pick(_PATTERNS[charter.kind], self._seed, "pattern", charter.id),
        )

    @cached_property
    def _sites(self) -> Sites:
        ground = self._ground
        if own := self._own:
            return {(own.size, setting_at(ground, own.at, own.radius_m)): own.at}
        # Only a reroll minds single things, or repainting one house would chase its own village away.
        areas = [fixture for fixture in self._situation.fixtures if fixture.is_area and MEMBER_MARK not in fixture.id]
        clear_m = gap_m([*areas, *self._situation.kept_by_reroll, *self._wished], ground.xs, ground.ys)
        clear_m = np.minimum(clear_m, self._from_start_m() - APPROACH_M)
        from_guests_m = np.full_like(clear_m, np.inf)
        for guest in self._guests:
            from_guests_m = np.minimum(from_guests_m, ground.distance_m(guest.at) - guest.radius_m)
        sites = find_sites(ground, np.minimum(clear_m, from_guests_m - ELBOW_ROOM_M), self._seed)
        if not sites and len(self._commitments.roads) == 1 and not self._guests_on_roads:
            # A road that is committed must lead somewhere, however crowded the region has become.
            return find_sites(ground, from_guests_m - 2 * APPROACH_M, self._seed)
        return sites

    def _own_charter(self, choice: MacroChoice) -> list[Charter]:
        if choice.settlement == "none":
            return []
        if self._own and self._own.id:
            return [self._own]
        at, radius_m = self._sites[choice.settlement, choice.setting], RADIUS_M[choice.settlement]
        if choice.settlement != "hamlet" and not self._own:
            spare_m = min(0.3 * radius_m, self._ground.room_m.flat[self._ground.index_of(at)] - radius_m)
            radius_m += int(between(0, spare_m, self._seed, "radius"))
        name = place_name(self._seed, "settlement", setting=choice.setting)
        charter = Charter(
            "", "town" if choice.settlement == "town" else "village", at, radius_m, name, choice.trade,
            choice.street_pattern, walled=choice.defence == "walled",
        )  # fmt: skip
        return [replace(charter, id=planned_id(charter.kind, self._region, at, float(radius_m), name))]

    def _from_start_m(self) -> Floats:
        distance_m = self._ground.distance_m(ORIGIN)
        return np.full_like(distance_m, np.inf) if self._country.nature.blank else distance_m - MEADOW_M

    @cached_property
    def _obstacles(self) -> list[WorldObject | Fixture]:
        """The things that roads go around."""
        fixtures = [fixture for fixture in self._situation.fixtures if fixture.kind not in (*_PATTERNS, "forest")]
        return [*fixtures, *(item for item in self._wished if item.kind == "field")]

    def _settlement(self, charter: Charter, roads: Roads) -> WorldObject:
        attributes = {
            "trade": charter.trade,
            "street_pattern": charter.street_pattern,
            "walled": charter.walled,
            "entrances": sorted(set(charter.entrances or roads.entrances[charter.id])),
        }
        return WorldObject(
            id=charter.id,
            kind=charter.kind,
            name=charter.name,
            at=charter.at,
            radius=charter.radius_m,
            attributes=attributes,
        )

    def _countryside(self, choice: MacroChoice, charters: list[Charter], roads: Roads) -> list[WorldObject]:
        ground, situation, nature = self._ground, self._situation, self._country.nature
        clear_m = np.minimum(gap_m(situation.fixtures, ground.xs, ground.ys), self._from_start_m())
        land = Countryside(self._country, ground, self._terrain, clear_m, self._seed)
        settlements = [self._settlement(charter, roads) for charter in charters]
        land.keep_off([*settlements, *roads.objects, *self._wished])
        for charter in charters:
            entrances = roads.entrances[charter.id]
            is_port = choice.setting == "waterfront" and charter is charters[0]
            is_cut_off = not (charter.stored or entrances or nature.blank)
            if charter.trade == "fishing" or is_port or is_cut_off:
                others = [item for item in (*settlements, *ground.waters, *land.objects) if item.id != charter.id]
                entrances += land.dock(charter, entrances, [*others, *self._obstacles])
            land.inside(charter, charter.entrances or entrances)
        if not nature.blank:
            home = charters[0] if charters else None
            land.signs(roads.forks, home.name if home else None)
            if landmark := land.landmark(choice.landmark, home.at if home else None):
                others = [item for item in (*settlements, *land.objects) if item is not landmark]
                land.add(*filter(None, [roads.track_to(landmark, [*others, *self._obstacles])]))
            if choice.hydrology == "pond":
                land.pond(home.at if home else None)
            for charter in charters:
                land.fields_around(charter)
        for index, paint in enumerate(situation.paints):
            if "farmland" in (paint.land_use, paint.biome):
                land.farms(self._top_share(*situation.paints[index:]))
        if not nature.blank:
            land.woods(choice.ecology)
            land.peak()
        return land.objects

    def _top_share(self, paint: PlanRegion, *later_paints: PlanRegion) -> Floats:
        """How firmly a paint holds each sample, where no later one covers it."""
        xs, ys = self._ground.xs.flatten(), self._ground.ys.flatten()
        share = hold(self._country.nature, paint, xs, ys)
        for later in later_paints:
            share *= 1 - hold(self._country.nature, later, xs, ys)
        return share.reshape(self._ground.xs.shape)


def _fixed_charter(fixture: Fixture) -> Charter:
    return Charter(
        fixture.id,
        "town" if fixture.kind == "town" else "village",
        fixture.at,
        fixture.radius,
        fixture.name,
        fixture.trade or "farming",
        fixture.street_pattern,
        fixture.walled,
        entrances=fixture.entrances,
        stored=not fixture.planned,
    )
