// Following the pathfinder's paths with the movement keys. Its own follower snaps the view at every
// node; this one strafes while the camera comes round, as a player does.
const { Vec3 } = require('vec3')
const { Movements } = require('mineflayer-pathfinder')
const { wrap } = require('./camera')
const { centre, dig, against } = require('./hands')

const LOOKAHEAD = 8
const STUCK_TICKS = 40
const FRUITLESS_PATHS = 4
const CORNERS = [[-0.33, -0.33], [-0.33, 0.33], [0.33, -0.33], [0.33, 0.33]]
const KEPT = /_bed$|^obsidian$|table$|^furnace$/
const SCAFFOLDING = ['dirt', 'netherrack', 'cobblestone', 'oak_planks']
const AVOIDED = ['nether_portal', 'end_portal', 'magma_block']

const flat = (a, b) => Math.hypot(a.x - b.x, a.z - b.z)
const middle = node => new Vec3(node.x + 0.5, node.y, node.z + 0.5)
// On a bed or a slab, the pathfinder counts the block above as the place of the feet.
const feet = bot => bot.entity.position.offset(0, 0.5, 0).floored()

function movements (bot) {
  if (bot.movements) return bot.movements
  const rules = Object.assign(new Movements(bot), { allowParkour: false, allow1by1towers: false, allowEntityDetection: false, digCost: 4, placeCost: 4, liquidCost: 6, maxDropDown: 3 })
  for (const block of bot.registry.blocksArray) {
    if (KEPT.test(block.name)) rules.blocksCantBreak.add(block.id)
    if (AVOIDED.includes(block.name)) rules.blocksToAvoid.add(block.id)
  }
  rules.scafoldingBlocks = SCAFFOLDING.map(name => bot.registry.itemsByName[name].id)
  return (bot.movements = rules)
}

// Presses the keys whose direction is nearest to `point`.
function steer (bot, point, { sprint = false, jump = false } = {}) {
  const way = point.minus(bot.entity.position)
  const off = wrap(Math.atan2(-way.x, -way.z) - bot.entity.yaw)
  const [ahead, left] = [Math.cos(off), Math.sin(off)]
  const keys = { forward: ahead > 0.38, back: ahead < -0.38, left: left > 0.38, right: left < -0.38 }
  for (const [key, down] of Object.entries(keys)) bot.setControlState(key, down)
  bot.setControlState('sprint', sprint && ahead > 0.7 && bot.food > 6)
  bot.setControlState('jump', jump || Boolean(bot.entity.isInWater))
}

// Returns a test of whether the way to a node is level, firm and clear.
function surveyor (bot) {
  const cells = new Map()
  function walkable (x, y, z) {
    const key = `${x},${y},${z}`
    if (!cells.has(key)) {
      const [floor, ...body] = [-1, 0, 1].map(up => movements(bot).getBlock({ x, y, z }, 0, up, 0))
      cells.set(key, floor.physical && floor.safe === false && !AVOIDED.includes(floor.name) && body.every(block => block.safe && !block.liquid))
    }
    return cells.get(key)
  }
  return node => {
    const from = bot.entity.position
    if (Math.abs(node.y - from.y) > 0.2 || node.toBreak.length || node.toPlace.length) return false
    const steps = Math.ceil(flat(from, middle(node)) / 0.3)
    for (let step = 1; step <= steps; step++) {
      const at = from.plus(middle(node).minus(from).scaled(step / steps))
      if (!CORNERS.every(([x, z]) => walkable(Math.floor(at.x + x), node.y, Math.floor(at.z + z)))) return false
    }
    return true
  }
}

async function clear (job, node) {
  job.bot.clearControlStates()
  for (const block of node.toBreak.splice(0)) await dig(job, block)
  for (const { x, y, z, dx, dy, dz } of node.toPlace.splice(0)) {
    await against(job, movements(job.bot).getScaffoldingItem()?.name ?? 'cobblestone', new Vec3(x + dx, y + dy, z + dz))
  }
}

// Returns false if the bot got stuck on the way.
async function follow (job, path, gaze) {
  const { bot } = job
  let straight = surveyor(bot)
  let [index, nearest, idle] = [0, Infinity, 0]
  const advance = () => ([index, nearest, idle] = [index + 1, Infinity, 0])
  while (index < path.length) {
    if (path[index].toBreak.length || path[index].toPlace.length) {
      await clear(job, path[index])
      straight = surveyor(bot)
    }
    const { position, onGround, isCollidedHorizontally } = bot.entity
    while (index + 1 < path.length && flat(position, middle(path[index])) < LOOKAHEAD && straight(path[index + 1])) advance()
    const point = middle(path[index])
    const [distance, rise, left] = [flat(position, point), point.y - position.y, flat(position, middle(path.at(-1)))]
    // On the way down a slope the next node comes up before the feet land. The last one must be stood on.
    if (distance < 0.35 && rise < 0.6 && rise > (index + 1 < path.length ? -1.3 : -0.6)) {
      advance()
      continue
    }
    if (gaze && left < 3) job.camera.watch(() => gaze)
    else if (left > 1.5) {
      const ahead = middle(path.find((node, later) => later >= index && flat(position, middle(node)) > 2.5) ?? path.at(-1)).minus(position)
      const way = new Vec3(ahead.x, 0, ahead.z).normalize().scaled(20).offset(0, -1, 0)
      job.camera.watch(() => bot.entity.position.plus(way))
    }
    steer(bot, point, { sprint: distance > 2, jump: onGround && rise > 0.4 && (distance < 1.3 || isCollidedHorizontally) })
    if (distance < nearest - 0.05) [nearest, idle] = [distance, 0]
    if (++idle > STUCK_TICKS) return false
    await job.tick()
  }
  return true
}

async function search (job, goal) {
  const { bot } = job
  for (const { result } of bot.pathfinder.getPathFromTo(movements(bot), bot.entity.position, goal, { optimizePath: false, timeout: 4000, tickTimeout: 15 })) {
    if (result.status !== 'partial') return result
    await job.tick()
  }
}

// A goal beyond the loaded chunks is reached by one partial path after another. `gaze` is looked at on arrival.
async function walk (job, goal, gaze) {
  const { bot } = job
  let [best, fruitless] = [Infinity, 0]
  for (;;) {
    await job.until(() => bot.entity.onGround || bot.entity.isInWater, 3)
    if (goal.isEnd(feet(bot))) return
    const left = goal.heuristic(feet(bot))
    if (left < best - 1) [best, fruitless] = [left, 0]
    else if (++fruitless >= FRUITLESS_PATHS) throw new Error(`No path leads nearer than ${Math.round(left)} blocks`)
    const { path, status } = await search(job, goal)
    const arrived = await follow(job, path, gaze) && status === 'success'
    bot.clearControlStates()
    if (arrived) return
  }
}

function goal (target, isEnd) {
  return { heuristic: node => Math.max(0, flat(node, target) - 1) + Math.abs(node.y - target.y) / 2, isEnd }
}

// Walks until the block at `position` is in view within `reach`, at least `apart` steps away, and neither in it nor on it.
async function approach (job, position, reach = 3.5, apart = 0) {
  const { world } = job.bot
  const target = centre(position)
  await walk(job, goal(position, ({ x, y, z }) => {
    const eye = new Vec3(x + 0.5, y + 1.62, z + 0.5)
    const way = target.minus(eye)
    const [beside, above] = [Math.abs(x - position.x) + Math.abs(z - position.z), position.y - y]
    if (way.norm() > reach || beside < apart || (beside === 0 && above < 2)) return false
    if (beside === 1 && (above === 0 || above === 1)) return true
    const hit = world.raycast(eye, way.unit(), way.norm())
    return !hit || hit.position.equals(position) || hit.intersect.distanceTo(eye) >= way.norm()
  }), target)
}

module.exports = { flat, feet, steer, walk, goal, approach }
