// Actions that change the world.
const { collect } = require('./moving')
const { centre, eyes, inReach, label, carried, dig, against } = require('../hands')
const { vector, tally, drops } = require('../senses')
const { approach } = require('../walking')

// Breaks the blocks `at`, nearest first, and picks up what they drop.
async function mine (job, { at, keep = true }) {
  const { bot } = job
  const left = [at].flat().map(vector)
  const broken = []
  while (left.length) {
    const position = left.sort((a, b) => eyes(bot).distanceTo(centre(b)) - eyes(bot).distanceTo(centre(a))).pop()
    await approach(job, position)
    const block = bot.blockAt(position)
    if (block.name.endsWith('air')) continue
    if (keep && ![null, ...bot.inventory.items()].some(tool => block.canHarvest(tool?.type ?? null))) throw new Error(`No tool here harvests ${block.name}`)
    await dig(job, position)
    broken.push({ name: block.name, count: 1, position })
  }
  if (!broken.length) throw new Error('Nothing is there to mine')
  if (keep) {
    const last = centre(broken.at(-1).position)
    await job.until(() => drops(bot).some(drop => drop.position.distanceTo(last) < 1.2), 2)
    await collect(job, { near: last, radius: 2 + Math.max(...broken.map(({ position }) => centre(position).distanceTo(last))) })
  }
  return `Mined ${Object.entries(tally(broken)).map(([name, count]) => `${count} ${name}`).join(', ')}`
}

// From where it stands, if it can: bridges and portals are built from a chosen spot.
async function within (job, position) {
  const { bot } = job
  const feet = bot.entity.position
  const inTheWay = Math.abs(feet.x - position.x - 0.5) < 0.8 && Math.abs(feet.z - position.z - 0.5) < 0.8 && feet.y < position.y + 1 && feet.y + 1.8 > position.y
  if (inTheWay) await approach(job, position, 3.5, 2)
  else if (!inReach(bot, position)) await approach(job, position)
}

async function place (job, { item, at }) {
  const position = vector(at)
  carried(job.bot, item)
  await within(job, position)
  // A plant in the way would be replaced without the change of block that confirms a placement.
  if (job.bot.blockAt(position).hardness === 0) await dig(job, position)
  await against(job, item, position)
  return `Placed ${item} at ${label(position)}`
}

// `at` is a block inside the frame, on its sill.
async function light (job, { at }) {
  const position = vector(at)
  await within(job, position)
  await against(job, 'flint_and_steel', position)
  if (!await job.until(() => job.bot.blockAt(position)?.name === 'nether_portal', 2)) throw new Error('The frame did not light')
  return `Lit the portal at ${label(position)}`
}

module.exports = { mine, place, light }
