// Actions against the dragon and other mobs.
const { Vec3 } = require('vec3')
const { centre, eyes, face, hold, blockWithinReach } = require('../hands')
const { vector, dragon, inBreath, observe } = require('../senses')
const { flat, walk, goal } = require('../walking')

const SWING_SECONDS = 0.65
const MELEE = 4
const PERCHED = [5, 6, 7]
const WEAPONS = ['netherite', 'diamond', 'iron', 'stone', 'wooden'].flatMap(material => [`${material}_sword`, `${material}_axe`])

// Follows the dragon with the eyes until its phase is one of `phases`, it is gone, or breath lands here.
async function watch (job, { phases = [], seconds }) {
  const { bot } = job
  let last = eyes(bot)
  // Looking a little below it keeps the ground in the picture too.
  const below = point => {
    const level = flat(eyes(bot), point)
    const elevation = Math.atan2(point.y - eyes(bot).y, level)
    return new Vec3(point.x, eyes(bot).y + level * Math.tan(elevation - Math.min(0.33, elevation * 0.45)), point.z)
  }
  if (dragon(bot)) job.camera.watch(() => (last = dragon(bot) ? below(dragon(bot).entity.position) : last))
  await job.until(() => !dragon(bot) || phases.includes(dragon(bot).phase) || inBreath(bot), seconds)
  return dragon(bot) ? `Waited for the dragon: phase ${dragon(bot).phase}, health ${dragon(bot).health}` : 'Waited: the dragon is gone'
}

// Sets off the bed `at` once the dragon's head is within `range` of it.
async function blast (job, { at, range, phases }) {
  const { bot } = job
  const bed = centre(vector(at))
  if (bot.game.dimension === 'overworld' || !blockWithinReach(bot, vector(at)).name.endsWith('_bed')) throw new Error('No bed that would explode is there')
  await face(job, bed)
  const distance = () => dragon(bot).head.distanceTo(bed)
  const missed = () => !phases.includes(dragon(bot)?.phase) || inBreath(bot)
  await job.until(() => missed() || distance() <= range)
  if (missed()) throw new Error(inBreath(bot) ? 'Breath landed on the cover' : 'The dragon left before its head came in range')
  const [before, reach] = [dragon(bot).health, distance()]
  await bot.activateBlock(bot.blockAt(vector(at)))
  await job.until(() => dragon(bot)?.health !== before, 3)
  const after = dragon(bot)?.health ?? before
  job.report('blast', { before, after })
  return `One bed blast: dragon health ${before} -> ${after}, head distance ${reach.toFixed(2)}`
}

// Walks to the nearest place that is clear of every cloud of breath.
async function escape (job) {
  const { clouds } = observe(job.bot)
  const depth = node => Math.max(0, ...clouds.map(({ position, radius }) => radius + 1.5 - flat({ x: node.x + 0.5, z: node.z + 0.5 }, position)))
  await walk(job, { heuristic: depth, isEnd: node => depth(node) === 0 })
  return 'Escaped the breath'
}

// Strikes the entity `id`, or else the perched dragon's head, up to `swings` times.
async function attack (job, { id, swings = 8 }) {
  const { bot } = job
  const entity = id === undefined ? dragon(bot)?.entity : bot.entities[id]
  if (!entity) throw new Error('The target is gone')
  const boss = entity.name === 'ender_dragon'
  const alive = () => bot.entities[entity.id] && (!boss || (dragon(bot).health > 0 && PERCHED.includes(dragon(bot).phase)))
  const point = () => boss && alive() ? dragon(bot).head : entity.position.offset(0, entity.height * 0.8, 0)
  const weapon = WEAPONS.find(name => bot.inventory.items().some(item => item.name === name))
  if (weapon) await hold(job, weapon)
  let hits = 0
  for (; hits < swings && alive() && !inBreath(bot); hits++) {
    const target = point()
    await walk(job, goal(target.floored(), node => new Vec3(node.x + 0.5, node.y + 1.62, node.z + 0.5).distanceTo(target) < MELEE - 0.5), target)
    job.camera.watch(point)
    await job.until(() => job.camera.error() < 0.2, 2)
    if (eyes(bot).distanceTo(point()) > MELEE) break
    // Blows land on a part of the dragon, and the head has the id after its own.
    bot.attack(boss ? { ...entity, id: entity.id + 1 } : entity)
    await job.until(() => false, SWING_SECONDS)
  }
  if (!hits) throw new Error(`The ${entity.name} stayed out of reach`)
  return `Attacked the ${entity.name} with ${hits} blows`
}

module.exports = { watch, blast, escape, attack }
