// Looking at, holding, breaking and placing what is already within reach.
const { SIDES } = require('./senses')

const REACH = 4.8
const INTERACTIVE = /chest|furnace|table|_bed$|door|barrel|anvil/

const centre = position => position.offset(0.5, 0.5, 0.5)
const eyes = bot => bot.entity.position.offset(0, bot.entity.eyeHeight, 0)
const inReach = (bot, position) => eyes(bot).max(position).min(position.offset(1, 1, 1)).distanceTo(eyes(bot)) <= REACH
const label = ({ x, y, z }) => `(${x}, ${y}, ${z})`

// Ends once the crosshair is within a third of a block of `point` and the server has been told.
async function face (job, point) {
  job.camera.watch(() => point)
  await job.until(() => job.camera.error() < Math.min(0.15, 0.33 / eyes(job.bot).distanceTo(point)))
}

function carried (bot, name) {
  const item = bot.inventory.items().find(item => item.name === name)
  if (!item) throw new Error(`No ${name} in the inventory`)
  return item
}

async function hold (job, name) {
  const { bot } = job
  if (bot.heldItem?.name === name) return
  const item = bot.inventory.findItemRangeName(bot.inventory.hotbarStart, bot.inventory.inventoryEnd, name) ?? carried(bot, name)
  if (item.slot >= bot.inventory.hotbarStart) await bot.equip(item, 'hand')
  else await job.screen('inventory', () => bot.equip(item, 'hand'))
}

function blockWithinReach (bot, position) {
  const block = bot.blockAt(position)
  if (!block || !inReach(bot, position)) throw new Error(`${label(position)} is out of reach`)
  return block
}

async function dig (job, position) {
  const { bot } = job
  const block = blockWithinReach(bot, position)
  if (block.name.endsWith('air')) return
  if (!block.diggable) throw new Error(`${block.name} cannot be broken`)
  const tool = bot.pathfinder.bestHarvestTool(block)
  job.camera.watch(() => centre(position))
  if (tool && block.digTime(tool.type) < block.digTime(bot.heldItem?.type ?? null)) await hold(job, tool.name)
  await face(job, centre(position))
  await job.until(() => bot.entity.onGround, 1)
  await bot.dig(block, 'ignore')
}

// Uses the item `name` on the face of a neighbour that touches `position`.
async function against (job, name, position) {
  const { bot } = job
  const supports = SIDES.map(side => bot.blockAt(position.plus(side))).filter(block => block?.boundingBox === 'block')
  const support = supports.find(block => !INTERACTIVE.test(block.name)) ?? supports[0]
  if (!support) throw new Error(`Nothing at ${label(position)} to place ${name} against`)
  blockWithinReach(bot, position)
  const side = position.minus(support.position)
  const point = centre(support.position).plus(side.scaled(0.5))
  job.camera.watch(() => point)
  await hold(job, name)
  await face(job, point)
  bot.setControlState('sneak', INTERACTIVE.test(support.name))
  await job.tick()
  await bot._placeBlockWithOptions(support, side, { forceLook: 'ignore', swingArm: 'right' })
  bot.setControlState('sneak', false)
  // The server's word on the spent item follows its word on the block.
  await job.tick()
}

module.exports = { centre, eyes, inReach, label, face, carried, hold, blockWithinReach, dig, against }
