# One entry for each kind of object. Sizes are defaults in metres; an object's attributes override them.
# `width` lies across an object's heading and `length` along it. A word may imply attributes: `pine: {species: pine}`.

# Placed things
house: {family: placed, groups: [building], width: 7, length: 9, height: 6, material: wood,
  words: [home, cottage, hut, cabin, shack, dwelling, residence, building, farmhouse, bungalow, hovel, lodge, shelter, townhouse, log cabin,
    {mansion: {width: 14, length: 18, height: 10}}, {manor: {width: 14, length: 18, height: 10}}, {villa: {width: 12, length: 14}}]}
tower: {family: placed, groups: [building], width: 6, length: 6, height: 14, material: stone,
  words: [watchtower, watch tower, turret, lookout, spire, belfry, guard tower, guardtower]}
castle: {family: placed, groups: [building], width: 32, length: 32, height: 18, material: stone,
  words: [fort, fortress, keep, citadel, stronghold, palace]}
church: {family: placed, groups: [building], width: 9, length: 18, height: 14, material: stone,
  words: [chapel, temple, cathedral, abbey, monastery, shrine]}
tavern: {family: placed, groups: [building], width: 10, length: 13, height: 8, material: wood,
  words: [inn, pub, alehouse, saloon, bar, public house, hotel]}
barn: {family: placed, groups: [building], width: 9, length: 14, height: 8, material: wood,
  words: [stable, shed, granary, storehouse, warehouse, cowshed]}
windmill: {family: placed, groups: [building], width: 7, length: 7, height: 14, material: stone, words: [mill, wind mill]}
lighthouse: {family: placed, groups: [building], width: 6, length: 6, height: 22, material: stone, words: [light house, beacon]}
well: {family: placed, width: 2, length: 2, height: 2.5, material: stone, words: [wishing well, water well, fountain]}
statue: {family: placed, width: 2, length: 2, height: 4, material: stone, words: [monument, sculpture, memorial, idol, obelisk]}
tent: {family: placed, width: 3, length: 4, height: 2.2, material: cloth, words: [pavilion, marquee, yurt, teepee]}
campfire: {family: placed, width: 1.5, length: 1.5, height: 0.6, material: wood,
  words: [fire, bonfire, camp fire, fire pit, firepit]}
stall: {family: placed, width: 3, length: 2, height: 2.6, material: wood, words: [market stall, booth, stand, kiosk, shop, market]}
sign: {family: placed, width: 1, length: 0.3, height: 2, material: wood, solid: false,
  words: [signpost, sign post, signboard, notice board, noticeboard, waymarker, marker]}
lamp: {family: placed, width: 0.5, length: 0.5, height: 3.5, material: metal, solid: false,
  words: [lamppost, lamp post, lantern, streetlight, street light, streetlamp, street lamp, torch, light]}
gate: {family: placed, width: 5, length: 2, height: 5, material: wood, solid: false, words: [gateway, gatehouse, portcullis]}
tree: {family: placed, groups: [plant], width: 5, length: 5, height: 10, words: [sapling: {height: 3, width: 1.5}]}
bush: {family: placed, groups: [plant], width: 1.6, length: 1.6, height: 1.2, solid: false, words: [shrub, shrubbery, bramble, fern]}
flower: {family: placed, groups: [plant], width: 0.5, length: 0.5, height: 0.4, solid: false,
  words: [wildflower, blossom, bloom, rose, tulip, daisy, poppy, sunflower, lily, daffodil, dandelion]}
rock: {family: placed, width: 2, length: 2, height: 1.4, material: stone,
  words: [stone, {boulder: {width: 3.5, height: 2.5}}, standing stone, menhir]}

# Lines
road: {family: line, width: 4, length: 40, solid: false,
  words: [street, lane, highway, route, avenue, roadway, {path: {width: 2}}, {trail: {width: 2}}, {track: {width: 3}},
    {footpath: {width: 2}}, {pathway: {width: 2}}, {walkway: {width: 2}}, {sidewalk: {width: 2}}]}
river: {family: line, width: 10, length: 200, depth: 2.5, solid: false,
  words: [water, waterway, canal, {stream: {width: 5}}, {creek: {width: 4}}, {brook: {width: 3}}, {moat: {width: 6}}]}
wall: {family: line, width: 1, length: 20, height: 3, material: stone,
  words: [rampart, barricade, barrier, fortification, {palisade: {material: wood}}, {stockade: {material: wood}}]}
fence: {family: line, width: 0.3, length: 20, height: 1.2, material: wood,
  words: [fencing, railing, hedge, hedgerow, pen, paddock, corral, enclosure]}
bridge: {family: line, width: 4, length: 20, height: 1, material: wood, solid: false,
  words: [crossing, span, viaduct, overpass, causeway, drawbridge, {footbridge: {width: 2}}]}
dock: {family: line, width: 3, length: 14, height: 0.6, material: wood, solid: false,
  words: [pier, jetty, wharf, quay, landing, boardwalk]}

# Areas
village: {family: area, groups: [settlement], radius: 60, solid: false, words: [settlement, {hamlet: {radius: 35}}]}
town: {family: area, groups: [settlement], radius: 100, solid: false, words: [township, {city: {radius: 150}}]}
forest: {family: area, radius: 60, solid: false,
  words: [wood, woods, woodland, jungle, {grove: {radius: 25}}, {copse: {radius: 18}}, {thicket: {radius: 15}}, {orchard: {radius: 25}}]}
field: {family: area, radius: 25, solid: false,
  words: [farm, farmland, crop, cropland, wheatfield, cornfield, vineyard, pasture, meadow, {garden: {radius: 8}}]}
lake: {family: area, radius: 40, depth: 4, solid: false,
  words: [water, loch, lagoon, reservoir, {pond: {radius: 10}}, {pool: {radius: 6}}]}
hill: {family: area, radius: 50, height: 15, solid: false,
  words: [{mound: {radius: 12, height: 4}}, {knoll: {radius: 25, height: 7}}, {hillock: {radius: 20, height: 6}}, hilltop]}
mountain: {family: area, radius: 250, height: 140, solid: false, words: [peak, mount, volcano, summit]}
pit: {family: area, radius: 4, depth: 3, solid: false,
  words: [hole, ditch, trench, hollow, {crater: {radius: 15, depth: 6}}, {quarry: {radius: 25, depth: 10}}, sinkhole]}

# Creatures
villager: {family: creature, width: 0.6, length: 0.6, height: 1.7, groups: [person],
  words: [peasant, citizen, townsperson, townsfolk, man, woman, child, npc, resident, local, guy]}
guard: {family: creature, width: 0.6, length: 0.6, height: 1.8, groups: [person],
  words: [soldier, sentry, knight, watchman, guardsman, warrior, archer]}
merchant: {family: creature, width: 0.6, length: 0.6, height: 1.7, groups: [person],
  words: [trader, vendor, shopkeeper, pedlar, peddler, seller]}
farmer: {family: creature, width: 0.6, length: 0.6, height: 1.7, groups: [person], words: [farmhand, shepherd, herder]}
dog: {family: creature, width: 0.4, length: 0.9, height: 0.6, groups: [animal], words: [hound, puppy, pup, doggy, mutt]}
horse: {family: creature, width: 0.8, length: 2.2, height: 1.7, groups: [animal, livestock], words: [pony, stallion, mare, steed]}
sheep: {family: creature, width: 0.6, length: 1.1, height: 0.9, groups: [animal, livestock], words: [lamb, ewe, ram]}
cow: {family: creature, width: 0.9, length: 2.2, height: 1.5, groups: [animal, livestock], words: [cattle, bull, calf, ox]}
pig: {family: creature, width: 0.6, length: 1.2, height: 0.7, groups: [animal, livestock], words: [hog, piglet, swine, boar, piggy]}
chicken: {family: creature, width: 0.3, length: 0.4, height: 0.4, groups: [animal, livestock], words: [hen, rooster, chick, cockerel]}
deer: {family: creature, width: 0.5, length: 1.6, height: 1.4, groups: [animal], words: [stag, doe, elk, fawn]}
wolf: {family: creature, width: 0.5, length: 1.3, height: 0.8, groups: [animal, monster], words: []}
bear: {family: creature, width: 1, length: 2, height: 1.3, groups: [animal, monster], words: [grizzly]}
goblin: {family: creature, width: 0.5, length: 0.5, height: 1.2, groups: [monster], words: [orc, imp, hobgoblin]}
