"""Plans one tile from its region's plan."""

from threading import Condition

from cachetools import LRUCache, cached

from planner.chance import derive, digest
from planner.choosing import PRIORS, Decider, Question, choose_jointly
from planner.micro import SAMPLES, ZONES, measure_zones, sample_points, tile_plan, zone_subject
from planner.plans import RegionPlan, TilePlan, ZoneChoice
from planner.region import plan_region
from planner.situation import Situation, Wishes
from planner.terrain import hold, planned_terrain
from world_record.features import WorldObject
from world_record.geometry import Box, Cell
from world_record.plan_edits import WishedLandUse

_BEARING = ("village", "town", "forest", "field", "lake", "road")


@cached(LRUCache(maxsize=1024), condition=Condition())
def plan_tile(situation: Situation, nearby: Wishes, tile: Cell, decider: Decider) -> TilePlan:
    """`nearby` holds the intents that reach the tile, which may include those of the next region."""
    question = tile_question(situation, nearby, tile, plan_region(situation, decider))
    settled = any(subject.facts["claimed_as"] == "settlement" for subject in question.subjects.values())
    # A region has 64 tiles, so a model is spared all but those that people live in.
    verdict = (decider if settled else PRIORS).score(question)
    choices = [ZoneChoice(**choose_jointly(verdict.scores[zone], question.subjects[zone].rules)) for zone in ZONES]
    return tile_plan(tile, choices, verdict.decided_by)


def tile_question(situation: Situation, nearby: Wishes, tile: Cell, region: RegionPlan) -> Question:
    terrain = planned_terrain(nearby.country, nearby.paints, *sample_points(tile))
    things = [
        *nearby.country.waters(Box.of_cell(tile)),
        *(item for item in region.objects if item.kind in _BEARING),
        *_stored_settlements(situation),
    ]
    zones = measure_zones(tile, terrain, things, region.choice.ecology, _wished_uses(nearby, tile))
    seed = derive(situation.seed, "tile", tile)
    subjects = {name: zone_subject(zone) for name, zone in zip(ZONES, zones, strict=True)}
    return Question(ZoneChoice, subjects, seed, f"{situation.recipe.digest}:{digest('micro', seed, zones, size=16)}")


def _stored_settlements(situation: Situation) -> list[WorldObject]:
    return [
        WorldObject(id=fixture.id, kind=fixture.kind, at=fixture.at, radius=fixture.radius)
        for fixture in situation.fixtures
        if fixture.kind in ("village", "town") and not fixture.planned
    ]


def _wished_uses(nearby: Wishes, tile: Cell) -> list[WishedLandUse | None]:
    uses: list[WishedLandUse | None] = [None] * len(ZONES)
    xs, ys = (values[SAMPLES // 2 :: SAMPLES].copy() for values in sample_points(tile))
    for paint in nearby.paints:
        for index, share in enumerate(hold(nearby.start.nature, paint, xs, ys)):
            if share > 0.5:
                uses[index] = paint.land_use or ("farmland" if paint.biome == "farmland" else None)
    return uses
