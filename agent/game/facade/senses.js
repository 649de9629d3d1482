// The questions that Python may ask. Each is answered at once from what the client already knows.
const { Vec3 } = require('vec3')

const SIDES = [[0, -1, 0], [-1, 0, 0], [1, 0, 0], [0, 0, -1], [0, 0, 1], [0, 1, 0]].map(side => new Vec3(...side))
const NECK = 6.5

const vector = ({ x, y, z }) => new Vec3(x, y, z)
const rounded = position => Object.fromEntries(['x', 'y', 'z'].map(axis => [axis, Number(position[axis].toFixed(2))]))
const entities = (bot, test) => Object.values(bot.entities).filter(test)
  .sort((a, b) => a.position.distanceTo(bot.entity.position) - b.position.distanceTo(bot.entity.position))

// 1.17 added one metadata field to every entity, ahead of all these.
const field = (bot, entity, index) => entity.metadata[index + (bot.registry.version['>=']('1.17') ? 1 : 0)]

function tally (items) {
  const counts = {}
  for (const item of items) if (item) counts[item.name] = (counts[item.name] ?? 0) + item.count
  return counts
}

// Slot 0 only previews a recipe's result.
const inventory = bot => tally([...bot.inventory.slots.slice(1), bot.inventory.selectedItem])

// The server sends no position for the head, so it is estimated. A dragon's yaw points at its tail.
function dragon (bot) {
  const [entity] = entities(bot, ({ name }) => name === 'ender_dragon')
  if (!entity) return null
  const head = entity.position.offset(Math.sin(entity.yaw) * NECK, 0, Math.cos(entity.yaw) * NECK)
  return { entity, head, health: field(bot, entity, 8) ?? 200, phase: field(bot, entity, 15) ?? 10 }
}

const clouds = bot => entities(bot, ({ name }) => name === 'area_effect_cloud')
  .map(cloud => ({ position: rounded(cloud.position), radius: field(bot, cloud, 7) ?? 3 }))

const inBreath = bot => clouds(bot).some(({ position, radius }) => vector(position).distanceTo(bot.entity.position) < radius + 0.5)

const drops = bot => entities(bot, entity => entity.name === 'item' && entity.metadata[bot.supportFeature('metadataIxOfItem')])

function observe (bot) {
  const boss = dragon(bot)
  const near = entity => entity.position.distanceTo(bot.entity.position) < 16
  const hostile = entity => entity.kind === 'Hostile mobs' && entity !== boss?.entity && near(entity)
  const listed = (entity, name) => ({ id: entity.id, name, position: rounded(entity.position) })
  return {
    position: rounded(bot.entity.position),
    dimension: bot.game.dimension,
    health: bot.health,
    food: bot.food,
    inventory: inventory(bot),
    worn: bot.inventory.slots.slice(5, 9).filter(Boolean).map(item => item.name),
    edible: bot.inventory.items().filter(item => bot.registry.foodsByName[item.name]).map(item => item.name),
    night: bot.time.timeOfDay >= 12541 && bot.time.timeOfDay <= 23458,
    drops: drops(bot).filter(near).slice(0, 8).map(entity => listed(entity, entity.getDroppedItem()?.name)),
    hostiles: entities(bot, hostile).slice(0, 8).map(entity => listed(entity, entity.name)),
    clouds: clouds(bot),
    dragon: boss && { health: boss.health, phase: boss.phase, position: rounded(boss.entity.position), head: rounded(boss.head) }
  }
}

const game = bot => ({ version: bot.version, difficulty: bot.game.difficulty, game_mode: bot.game.gameMode })

// Null stands for a block whose chunk has not arrived.
const blocks = (bot, { at }) => at.map(position => bot.blockAt(vector(position), false))
  .map(block => block && { name: block.name, solid: block.boundingBox === 'block' })

// The nearest blocks of these names that have a face in the open: the agent does not see through rock.
// A name such as `_bed` stands for all that end so.
function find (bot, { names, radius, count, near }) {
  const centre = (near ? vector(near) : bot.entity.position).floored()
  const states = new Map()
  const named = block => names.some(name => name.startsWith('_') ? block.name.endsWith(name) : block.name === name)
  for (const block of bot.registry.blocksArray.filter(named)) {
    for (let state = block.minStateId; state <= block.maxStateId; state++) states.set(state, block.name)
  }
  const open = at => SIDES.some(side => bot.registry.blocksByStateId[bot.world.getBlockStateId(at.plus(side))]?.boundingBox === 'empty')
  const sections = bot.world.getColumns().flatMap(({ chunkX, chunkZ, column }) => column.sections.flatMap((section, index) => {
    const corner = new Vec3(chunkX * 16, index * 16 + (column.minY ?? 0), chunkZ * 16)
    const palette = section?.palette ?? section?.data?.palette
    if (!section || (palette && !palette.some(state => states.has(state)))) return []
    return [{ column, corner, distance: centre.max(corner).min(corner.offset(15, 15, 15)).distanceTo(centre) }]
  }))
  const nearer = (a, b) => a.distance - b.distance
  const inside = new Vec3(0, 0, 0)
  let found = []
  for (const { column, corner, distance: least } of sections.sort(nearer)) {
    const limit = found[count - 1]?.distance ?? radius
    if (least > limit) break
    for (let i = 0; i < 4096; i++) {
      const name = states.get(column.getBlockStateId(inside.set(i & 15, corner.y + (i >> 8), (i >> 4) & 15)))
      if (!name) continue
      const position = new Vec3(corner.x + inside.x, inside.y, corner.z + inside.z)
      const distance = position.distanceTo(centre)
      if (distance <= limit && open(position)) found.push({ name, position, distance })
    }
    found = found.sort(nearer).slice(0, count)
  }
  return found
}

// Every crafting recipe of minecraft-data, by the item that it makes.
function recipes ({ registry }) {
  const book = {}
  for (const { inShape, ingredients, result } of Object.values(registry.recipes).flat()) {
    const used = (inShape?.flat() ?? ingredients).filter(id => id !== null).map(id => ({ name: registry.items[id].name, count: 1 }))
    const table = used.length > 4 || Boolean(inShape && (inShape.length > 2 || inShape[0].length > 2))
    const name = registry.items[result.id].name
    book[name] = [...book[name] ?? [], { needs: tally(used), makes: result.count, table }]
  }
  return book
}

module.exports = { observe, game, blocks, find, recipes, SIDES, vector, rounded, tally, inventory, dragon, inBreath, drops }
