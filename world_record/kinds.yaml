# One entry for each kind of object. Sizes are defaults in metres; an object's attributes override them.
# `width` lies across an object's heading and `length` along it. A word may imply attributes: `pine: {species: pine}`.
# `look` is the shape that draws it and its colour from above, unless the object has a `color` or `material` of its own.

# Placed things
house: {family: placed, look: {shape: dwelling, color: "#b0583c"},
  groups: [building], width: 7, length: 9, height: 6, material: wood,
  words: [home, homestead, chalet, croft, abode, smithy, forge, bakery, workshop, barracks, school, library, hall, outhouse,
    cottage, hut, cabin, shack, dwelling, residence, building, farmhouse, bungalow, hovel, lodge, shelter, townhouse, log cabin,
    {mansion: {width: 14, length: 18, height: 10}}, {manor: {width: 14, length: 18, height: 10}}, {villa: {width: 12, length: 14}}]}
tower: {family: placed, look: {shape: turret, color: "#6f7885"},
  groups: [building], width: 6, length: 6, height: 14, material: stone,
  words: [watchtower, steeple, minaret, silo, outpost, watch tower, turret, lookout, spire, belfry, guard tower, guardtower]}
castle: {family: placed, look: {shape: keep, color: "#a7a49b"},
  groups: [building], width: 32, length: 32, height: 18, material: stone,
  words: [fort, bastion, fortress, keep, citadel, stronghold, palace]}
church: {family: placed, look: {shape: steepled, color: "#66707e"},
  groups: [building], width: 9, length: 18, height: 14, material: stone,
  words: [chapel, priory, minster, kirk, sanctuary, temple, cathedral, abbey, monastery, shrine]}
tavern: {family: placed, look: {shape: dwelling, color: "#8e4433"},
  groups: [building], width: 10, length: 13, height: 8, material: wood,
  words: [inn, hostelry, taproom, pub, alehouse, saloon, bar, public house, hotel]}
barn: {family: placed, look: {shape: gabled, color: "#b79a58"},
  groups: [building], width: 9, length: 14, height: 8, material: wood,
  words: [stable, byre, coop, henhouse, shed, granary, storehouse, warehouse, cowshed]}
windmill: {family: placed, look: {shape: mill, color: "#8a6a48"},
  groups: [building], width: 7, length: 7, height: 14, material: stone, words: [mill, wind mill]}
lighthouse: {family: placed, look: {shape: turret, color: "#c8463c"},
  groups: [building], width: 6, length: 6, height: 22, material: stone, words: [light house, beacon]}
well: {family: placed, look: {shape: well, color: "#a7a49b"},
  width: 2, length: 2, height: 2.5, material: stone, words: [wishing well, water well, fountain]}
statue: {family: placed, look: {shape: plinth, color: "#cfccc2"},
  width: 2, length: 2, height: 4, material: stone, words: [monument, effigy, totem, bust, sculpture, memorial, idol, obelisk]}
tent: {family: placed, look: {shape: gabled, color: "#e6dcc3"},
  width: 3, length: 4, height: 2.2, material: cloth, words: [pavilion, marquee, yurt, teepee]}
campfire: {family: placed, look: {shape: fire, color: "#f08a24"},
  width: 1.5, length: 1.5, height: 0.6, material: wood,
  words: [fire, brazier, pyre, bonfire, camp fire, fire pit, firepit]}
stall: {family: placed, look: {shape: awning, color: "#c94f43"},
  width: 3, length: 2, height: 2.6, material: wood, words: [market stall, booth, stand, kiosk, shop, market]}
sign: {family: placed, look: {shape: post, color: "#8a6540"},
  width: 1, length: 0.3, height: 2, material: wood, solid: false,
  words: [signpost, sign post, signboard, notice board, noticeboard, waymarker, marker]}
lamp: {family: placed, look: {shape: post, color: "#ffd978"},
  width: 0.5, length: 0.5, height: 3.5, material: metal, solid: false,
  words: [lamppost, lamp post, lantern, streetlight, street light, streetlamp, street lamp, torch, light]}
gate: {family: placed, look: {shape: gate, color: "#7c5a38"},
  width: 5, length: 2, height: 5, material: wood, solid: false, words: [gateway, gatehouse, portcullis]}
tree: {family: placed, look: {shape: crown, color: "#4f7d3a"},
  groups: [plant], width: 5, length: 5, height: 10, words: [sapling: {height: 3, width: 1.5}]}
bush: {family: placed, look: {shape: crown, color: "#5b8742"},
  groups: [plant], width: 1.6, length: 1.6, height: 1.2, solid: false, words: [shrub, shrubbery, bramble, fern]}
flower: {family: placed, look: {shape: blossom, color: "#f2d04b"},
  groups: [plant], width: 0.5, length: 0.5, height: 0.4, solid: false,
  words: [wildflower, blossom, bloom, rose, tulip, daisy, poppy, sunflower, lily, daffodil, dandelion]}
rock: {family: placed, look: {shape: stone, color: "#96948c"},
  width: 2, length: 2, height: 1.4, material: stone,
  words: [stone, crag, outcrop, cairn, monolith, {pebble: {width: 0.4, length: 0.4, height: 0.3}},
    {boulder: {width: 3.5, height: 2.5}}, standing stone, menhir]}

# Lines
road: {family: line, look: {shape: track, color: "#cdb68a"},
  width: 4, length: 40, solid: false,
  words: [street, alley, boulevard, thoroughfare, byway, lane, highway, route, avenue, roadway, {path: {width: 2}}, {trail: {width: 2}}, {track: {width: 3}},
    {footpath: {width: 2}}, {pathway: {width: 2}}, {walkway: {width: 2}}, {sidewalk: {width: 2}}]}
river: {family: line, look: {shape: water, color: "#4f93b8"},
  width: 10, length: 200, depth: 2.5, solid: false,
  words: [water, water source, body of water, waterway, canal, {stream: {width: 5}}, {creek: {width: 4}}, {brook: {width: 3}},
    {beck: {width: 3}}, {rivulet: {width: 3}}, {channel: {width: 6}}, {moat: {width: 6}}]}
wall: {family: line, look: {shape: rampart, color: "#a7a49b"},
  width: 1, length: 20, height: 3, material: stone,
  words: [rampart, bulwark, battlement, barricade, barrier, fortification, {palisade: {material: wood}}, {stockade: {material: wood}}]}
fence: {family: line, look: {shape: rails, color: "#8a6540"},
  width: 0.3, length: 20, height: 1.2, material: wood,
  words: [fencing, railing, {hedge: {species: yew}}, {hedgerow: {species: yew}}, pen, paddock, corral, enclosure]}
bridge: {family: line, look: {shape: deck, color: "#a67c4e"},
  width: 4, length: 20, height: 1, material: wood, solid: false,
  words: [crossing, span, viaduct, overpass, causeway, drawbridge, {footbridge: {width: 2}}]}
dock: {family: line, look: {shape: deck, color: "#a67c4e"},
  width: 3, length: 14, height: 0.6, material: wood, solid: false,
  words: [pier, jetty, wharf, quay, landing, boardwalk]}

# Areas
village: {family: area, look: {shape: ground, color: "#b0583c"},
  groups: [settlement], radius: 60, solid: false, words: [settlement, {hamlet: {radius: 35}}]}
town: {family: area, look: {shape: ground, color: "#b0583c"},
  groups: [settlement], radius: 100, solid: false, words: [township, borough, {city: {radius: 150}}]}
forest: {family: area, look: {shape: ground, color: "#4f7d3a"},
  radius: 60, solid: false,
  words: [wood, woods, woodland, jungle, {grove: {radius: 25}}, {copse: {radius: 18}},
    {spinney: {radius: 18}}, {thicket: {radius: 15}}, {orchard: {radius: 25}}]}
field: {family: area, look: {shape: ground, color: "#d2b862"},
  radius: 25, solid: false,
  words: [farm, farmland, crop, cropland, wheatfield, cornfield, vineyard, pasture, meadow, {garden: {radius: 8}}]}
lake: {family: area, look: {shape: water, color: "#4f93b8"},
  radius: 40, depth: 4, solid: false,
  words: [water, water source, body of water, loch, mere, tarn, lagoon, reservoir, {pond: {radius: 10}}, {pool: {radius: 6}},
    {oasis: {radius: 15}}, {watering hole: {radius: 10}}]}
hill: {family: area, look: {shape: ground, color: "#8fae5f"},
  radius: 50, height: 15, solid: false,
  words: [{mound: {radius: 12, height: 4}}, {knoll: {radius: 25, height: 7}}, {hillock: {radius: 20, height: 6}},
    hilltop, tor, {dune: {radius: 25, height: 7}}, {hummock: {radius: 12, height: 4}}]}
mountain: {family: area, look: {shape: ground, color: "#96948c"},
  radius: 250, height: 140, solid: false, words: [peak, mountain range, mount, volcano, summit]}
pit: {family: area, look: {shape: ground, color: "#8a6d4b"},
  radius: 4, depth: 3, solid: false,
  words: [hole, pit trap, pitfall, ditch, trench, hollow, {crater: {radius: 15, depth: 6}}, {quarry: {radius: 25, depth: 10}}, sinkhole,
    {ravine: {radius: 15, depth: 10}}, {chasm: {radius: 15, depth: 15}}]}

# Creatures. Unless it says otherwise, one walks at 2.1 m/s and its blow takes 5 of another's 100 health points.
villager: {family: creature, look: {shape: person, color: "#3f6fb5"},
  width: 0.6, length: 0.6, height: 1.7, groups: [person],
  words: [peasant, priest, monk, fisherman, miller, innkeeper, civilian,
    citizen, townsperson, townsfolk, man, woman, child, npc, resident, local, guy]}
guard: {family: creature, look: {shape: person, color: "#b23434"}, speed: 3, damage: 20, ranged: true,
  width: 0.6, length: 0.6, height: 1.8, groups: [person], inventory: [sword, bow],
  words: [soldier, sentinel, bodyguard, spearman, swordsman, sentry, knight, watchman, guardsman, warrior, archer, captain]}
adventurer: {family: creature, look: {shape: person, color: "#1f9e8f"}, speed: 3, damage: 20, ranged: true,
  width: 0.6, length: 0.6, height: 1.8, groups: [person], inventory: [sword, bow], words: [hero, heroine]}
merchant: {family: creature, look: {shape: person, color: "#8448a8"},
  width: 0.6, length: 0.6, height: 1.7, groups: [person], inventory: [purse, wares],
  words: [trader, vendor, shopkeeper, pedlar, peddler, seller]}
farmer: {family: creature, look: {shape: person, color: "#c99a2e"},
  width: 0.6, length: 0.6, height: 1.7, groups: [person], inventory: [hoe], words: [farmhand, shepherd, herder]}
dog: {family: creature, look: {shape: beast, color: "#a9783f"}, speed: 3.8, damage: 10,
  width: 0.4, length: 0.9, height: 0.6, groups: [animal], words: [hound, puppy, pup, doggy, mutt]}
horse: {family: creature, look: {shape: beast, color: "#6b4226"}, speed: 5, damage: 10,
  width: 0.8, length: 2.2, height: 1.7, groups: [animal, livestock], words: [pony, stallion, mare, steed]}
sheep: {family: creature, look: {shape: beast, color: "#f3f0e6"}, speed: 1.5,
  width: 0.6, length: 1.1, height: 0.9, groups: [animal, livestock], words: [lamb, ewe, ram]}
cow: {family: creature, look: {shape: beast, color: "#8a5a3b"}, speed: 1.5, damage: 10,
  width: 0.9, length: 2.2, height: 1.5, groups: [animal, livestock], words: [cattle, bull, calf, ox]}
pig: {family: creature, look: {shape: beast, color: "#e8a7a2"}, speed: 1.5,
  width: 0.6, length: 1.2, height: 0.7, groups: [animal, livestock], words: [hog, piglet, swine, boar, piggy]}
chicken: {family: creature, look: {shape: beast, color: "#faf3df"}, speed: 1.5,
  width: 0.3, length: 0.4, height: 0.4, groups: [animal, livestock], words: [hen, rooster, chick, cockerel]}
deer: {family: creature, look: {shape: beast, color: "#b07a45"}, speed: 5,
  width: 0.5, length: 1.6, height: 1.4, groups: [animal], faction: wild, words: [stag, doe, elk, fawn]}
wolf: {family: creature, look: {shape: beast, color: "#6f7378"}, speed: 3.8, damage: 10,
  width: 0.5, length: 1.3, height: 0.8, groups: [animal, monster], words: []}
bear: {family: creature, look: {shape: beast, color: "#45301f"}, speed: 3, damage: 20,
  width: 1, length: 2, height: 1.3, groups: [animal, monster], words: [grizzly]}
bandit: {family: creature, look: {shape: person, color: "#4a3b35"}, speed: 3, damage: 10, ranged: true,
  width: 0.6, length: 0.6, height: 1.8, groups: [person, monster], inventory: [dagger, bow],
  words: [outlaw, robber, thief, brigand, raider, highwayman, pirate, thug, bandit chief, bandit leader, bandit boss]}
goblin: {family: creature, look: {shape: person, color: "#5c9a36"}, speed: 3, damage: 10, ranged: true,
  width: 0.5, length: 0.5, height: 1.2, groups: [monster], inventory: [club, sling], words: [orc, kobold, gremlin, imp, hobgoblin,
    goblin chief, goblin leader, goblin boss]}

# Solid shapes
box: {family: placed, look: {shape: block, color: "#b5b2aa"}, groups: [shape], width: 2, length: 2, height: 2,
  words: [cube, block, cuboid, rectanguloid, {platform: {width: 6, length: 6, height: 0.5}}, {slab: {width: 4, length: 4, height: 0.3}}]}
cylinder: {family: placed, look: {shape: drum, color: "#b5b2aa"}, groups: [shape], width: 2, length: 2, height: 3,
  words: [tube, drum, {disc: {width: 4, length: 4, height: 0.3}}, {disk: {width: 4, length: 4, height: 0.3}}]}
sphere: {family: placed, look: {shape: dome, color: "#b5b2aa"}, groups: [shape], width: 2, length: 2, height: 2,
  words: [ball, orb, globe]}
cone: {family: placed, look: {shape: cone, color: "#b5b2aa"}, groups: [shape], width: 2, length: 2, height: 3, words: [spike]}
pyramid: {family: placed, look: {shape: pyramid, color: "#cdb88a"}, groups: [shape], width: 8, length: 8, height: 6, words: [ziggurat]}
arch: {family: placed, look: {shape: gate, color: "#b5b2aa"}, groups: [shape], width: 5, length: 1, height: 5, solid: false,
  words: [archway]}
stairs: {family: placed, look: {shape: steps, color: "#b5b2aa"}, groups: [shape], width: 2, length: 4, height: 3, solid: false,
  words: [stair, staircase, stairway, steps, ramp]}

# Props and ruins
crate: {family: placed, look: {shape: block, color: "#a07c4c"}, groups: [prop], width: 1, length: 1, height: 1, material: wood, words: []}
barrel: {family: placed, look: {shape: drum, color: "#7d5a36"}, groups: [prop], width: 0.8, length: 0.8, height: 1.1, material: wood,
  words: [keg, cask]}
chest: {family: placed, look: {shape: block, color: "#7a5230"}, groups: [prop], width: 1.1, length: 0.7, height: 0.7, material: wood,
  words: [treasure chest, coffer, strongbox]}
cart: {family: placed, look: {shape: block, color: "#8a6a48"}, groups: [prop], width: 1.6, length: 3, height: 1.4, material: wood,
  words: [wagon, carriage, handcart, wheelbarrow]}
bench: {family: placed, look: {shape: block, color: "#8a6a48"}, groups: [prop], width: 1.8, length: 0.5, height: 0.8, material: wood,
  words: [seat, {chair: {width: 0.5}}, {stool: {width: 0.5, height: 0.5}}]}
table: {family: placed, look: {shape: block, color: "#9a7850"}, groups: [prop], width: 2, length: 1, height: 0.8, material: wood,
  words: [workbench, desk]}
haystack: {family: placed, look: {shape: dome, color: "#d2b45a"}, groups: [prop], width: 2.5, length: 2.5, height: 2, material: thatch,
  words: [hay bale, bale, hay]}
log: {family: placed, look: {shape: block, color: "#6d4f32"}, groups: [prop], width: 0.6, length: 4, height: 0.6, material: wood,
  words: [fallen tree, tree trunk, woodpile, {stump: {length: 0.6}}]}
flag: {family: placed, look: {shape: post, color: "#b23a32"}, groups: [prop], width: 0.5, length: 0.5, height: 6, solid: false,
  words: [banner, flagpole, pennant]}
boat: {family: placed, look: {shape: boat, color: "#7d5a36"}, groups: [prop], width: 1.8, length: 5, height: 1, material: wood,
  words: [rowing boat, rowboat, canoe, raft, {ship: {width: 6, length: 20, height: 8}}]}
pillar: {family: placed, look: {shape: drum, color: "#c4c0b4"}, groups: [prop], width: 1, length: 1, height: 5, material: stone,
  words: [column, {post: {width: 0.3, length: 0.3, height: 2}}, {pole: {width: 0.3, length: 0.3}}]}
gravestone: {family: placed, look: {shape: block, color: "#8f9090"}, groups: [prop], width: 0.7, length: 0.3, height: 1, material: stone,
  words: [grave, tombstone, headstone, tomb]}
altar: {family: placed, look: {shape: block, color: "#c4c0b4"}, groups: [prop], width: 2, length: 1.2, height: 1.1, material: stone, words: []}
ruin: {family: placed, look: {shape: ruin, color: "#8d8c82"}, groups: [prop], width: 9, length: 11, height: 4, material: stone,
  words: [ruins, ruined house, {ruined tower: {width: 7, length: 7, height: 12}}, {ruined castle: {width: 24, length: 24, height: 9}},
    {ruined church: {length: 18, height: 8}}, {ruined temple: {width: 12, length: 18, height: 7}}]}
rubble: {family: placed, look: {shape: stone, color: "#8d8c82"}, groups: [prop], width: 3, length: 3, height: 0.7, material: stone, solid: false,
  words: [debris]}

# Markers for the game, and areas that only hold other things
spawn_point: {family: placed, look: {shape: post, color: "#36b5d8"}, width: 1, length: 1, height: 2, solid: false,
  words: [spawn point, spawn, spawnpoint, spawner, player start, start point, respawn point, checkpoint]}
trigger: {family: area, look: {shape: ring, color: "#e0a030"}, radius: 5, solid: false,
  words: [trigger zone, trigger volume, trigger area, trigger box]}
park: {family: area, look: {shape: ground, color: "#7fae5a"}, radius: 20, solid: false,
  words: [village green, lawn, {glade: {density: 0}}, {clearing: {density: 0}}]}
group: {family: area, look: {shape: ground, color: "#7fae5a"}, radius: 5, solid: false, words: []}
