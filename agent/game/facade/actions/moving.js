// Actions that go somewhere, or stay.
const { goals } = require('mineflayer-pathfinder')
const { centre, label, face, blockWithinReach } = require('../hands')
const { vector, rounded, drops, inBreath } = require('../senses')
const { flat, steer, walk, goal, approach } = require('../walking')

// Without `y`, any height will do.
async function travel (job, { to, range = 1, gaze }) {
  const near = to.y === undefined ? new goals.GoalNearXZ(to.x, to.z, range) : new goals.GoalNear(to.x, to.y, to.z, range)
  await walk(job, near, gaze && centre(vector(gaze)))
  return `Arrived at ${label(rounded(job.bot.entity.position))}`
}

async function pickUp (job, drop) {
  const { bot } = job
  const gone = () => !drop.isValid
  await walk(job, goal(drop.position.floored(), node => gone() || (
    Math.max(Math.abs(node.x + 0.5 - drop.position.x), Math.abs(node.z + 0.5 - drop.position.z)) < 1.1 &&
    drop.position.y > node.y - 0.7 && drop.position.y < node.y + 3.2
  )))
  return job.until(() => {
    if (flat(bot.entity.position, drop.position) > 1.1) steer(bot, drop.position)
    else bot.clearControlStates()
    return gone()
  }, 3)
}

// Picks up the items that lie within `radius` of `near`, or of the bot.
async function collect (job, { near, radius = 8 }) {
  const from = near ? vector(near) : job.bot.entity.position.clone()
  const tried = new Set()
  let missed = 0
  for (let drop; (drop = drops(job.bot).find(drop => !tried.has(drop.id) && drop.position.distanceTo(from) <= radius));) {
    tried.add(drop.id)
    if (!await pickUp(job, drop)) missed++
  }
  job.bot.clearControlStates()
  await job.tick()
  if (missed) throw new Error(`${missed} of ${tried.size} drops could not be picked up`)
  return `Picked up ${tried.size} drops`
}

// `at` is a block of the portal. Arrival includes the ground under the feet.
async function enter (job, { at }) {
  const { bot } = job
  const portal = vector(at)
  const from = bot.game.dimension
  const crossed = () => bot.travelling || bot.game.dimension !== from
  if (flat(bot.entity.position, centre(portal)) > 1) await walk(job, goal(portal, node => crossed() || (flat(node, portal) < 2.1 && Math.abs(node.y - portal.y) <= 2)))
  const way = centre(portal).minus(bot.entity.position)
  const beyond = vector({ x: way.x, y: 0, z: way.z }).normalize().scaled(20).offset(0, -1, 0)
  job.camera.watch(() => bot.entity.position.plus(beyond))
  await job.until(() => {
    if (crossed()) return true
    if (flat(bot.entity.position, centre(portal)) < 0.2) bot.clearControlStates()
    else steer(bot, centre(portal), { jump: bot.entity.isCollidedHorizontally })
  })
  bot.clearControlStates()
  await job.until(() => !bot.travelling && bot.entity.onGround, 20)
  return `Went through the portal to ${bot.game.dimension}`
}

async function wait (job, { seconds }) {
  await job.until(() => inBreath(job.bot), seconds)
  return 'Waited'
}

async function sleep (job, { at }) {
  const { bot } = job
  if (bot.game.dimension !== 'overworld') throw new Error('A bed explodes here')
  await approach(job, vector(at), 2.5)
  await face(job, centre(vector(at)))
  await bot.sleep(blockWithinReach(bot, vector(at)))
  await job.until(() => !bot.isSleeping)
  return 'Slept until morning'
}

// A line that starts with a slash would be a command.
async function say ({ bot }, { text }) {
  const line = String(text).replace(/[\p{Cc}§]/gu, ' ').trim()
  if (!line || line.startsWith('/') || line.length > 256) throw new Error('A chat line has 1 to 256 characters and is not a command')
  bot.chat(line)
  return 'Said it'
}

module.exports = { travel, collect, enter, wait, sleep, say }
