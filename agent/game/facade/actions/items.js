// Actions in the inventory and at chests, tables and furnaces.
const { centre, label, face, carried, hold, blockWithinReach } = require('../hands')
const { vector, rounded, tally } = require('../senses')
const { approach } = require('../walking')

// Long enough for a screen to be seen in the recording.
const READ_SECONDS = 0.3
const WORN_ON = { helmet: 'head', chestplate: 'torso', leggings: 'legs', boots: 'feet' }

const listed = counts => Object.entries(counts).map(([name, count]) => `${count} ${name}`).join(', ') || 'nothing'

function id (bot, name) {
  if (!Object.hasOwn(bot.registry.itemsByName, name)) throw new Error(`No item is called ${name}`)
  return bot.registry.itemsByName[name].id
}

async function goTo (job, at, kind) {
  await approach(job, vector(at))
  await face(job, centre(vector(at)))
  const block = blockWithinReach(job.bot, vector(at))
  if (!block.name.endsWith(kind)) throw new Error(`No ${kind} at ${label(at)}, but ${block.name}`)
  return block
}

async function opened (job, at, kind, screen, work) {
  const block = await goTo(job, at, kind)
  return job.screen(screen, async () => {
    const window = await job.bot.openBlock(block)
    await job.until(() => false, READ_SECONDS)
    return work(window)
  })
}

function chest (job, at, work) {
  return opened(job, at, 'chest', 'chest', async window => {
    const seen = () => job.report('container', { position: rounded(at), items: tally(window.containerItems()) })
    seen()
    const outcome = await work(window)
    seen()
    return outcome
  })
}

// Takes `items` (name to count), or everything.
const loot = (job, { at, items }) => chest(job, at, async window => {
  const there = tally(window.containerItems())
  const taken = Object.entries(items ?? there).map(([name, count]) => [name, Math.min(count, there[name] ?? 0)]).filter(([, count]) => count)
  for (const [name, count] of taken) await window.withdraw(id(job.bot, name), null, count)
  return `Looted ${listed(Object.fromEntries(taken))} from the chest`
})

const store = (job, { at, items }) => chest(job, at, async window => {
  for (const [name, count] of Object.entries(items)) await window.deposit(id(job.bot, name), null, count)
  return `Stored ${listed(items)} in the chest`
})

// Follows the recipe `times` times, at the crafting table `at` if there is one.
async function craft (job, { item, times = 1, at }) {
  const { bot } = job
  const table = at ? await goTo(job, at, 'crafting_table') : null
  return job.screen('craft', async () => {
    let made = 0
    await job.until(() => false, READ_SECONDS)
    for (let time = 0; time < times; time++) {
      job.signal.throwIfAborted()
      const [recipe] = bot.recipesFor(id(bot, item), null, 1, table)
      if (!recipe) throw new Error(`No recipe for ${item} can be made from the inventory${table ? '' : ' without a table'}`)
      await bot.craft(recipe, 1, table)
      made += recipe.result.count
    }
    return `Crafted ${made} ${item}`
  })
}

const put = (bot, window, name, count, slot) => bot.transfer({
  window, itemType: id(bot, name), metadata: null, count, sourceStart: window.inventoryStart, sourceEnd: window.inventoryEnd, destStart: slot, destEnd: slot + 1
})

// Slots 0, 1 and 2 of a furnace are the input, the fuel and the product.
const smelt = (job, { at, item, count, fuel, fuelCount }) => opened(job, at, 'furnace', 'craft', async window => {
  const { bot } = job
  for (const slot of [0, 1, 2]) if (window.slots[slot]) await bot.putAway(slot)
  await put(bot, window, item, count, 0)
  await put(bot, window, fuel, fuelCount, 1)
  const product = await job.until(() => !window.slots[0] && window.slots[2])
  const outcome = `Smelted ${product.count} ${item} into ${product.name}`
  await job.tick()
  for (const slot of [2, 1]) if (window.slots[slot]) await bot.putAway(slot)
  return outcome
})

async function smith (job, { at, base, addition }) {
  const { bot } = job
  const worn = bot.inventory.slots.slice(5, 9).find(item => item?.name === base)
  if (worn) await job.screen('inventory', () => bot.putAway(worn.slot))
  return opened(job, at, 'smithing_table', 'craft', async window => {
    await put(bot, window, base, 1, 0)
    await put(bot, window, addition, 1, 1)
    const product = await job.until(() => window.slots[2], 5)
    if (!product) throw new Error(`The table makes nothing of ${base} and ${addition}`)
    await bot.putAway(2)
    return `Smithed ${product.name} from ${base}`
  })
}

// Armour is put on; anything else is taken in hand.
const equip = (job, { item }) => job.screen('inventory', async () => {
  await job.until(() => false, READ_SECONDS)
  await job.bot.equip(carried(job.bot, item), WORN_ON[item.split('_').at(-1)] ?? 'hand')
  return `Equipped ${item}`
})

async function eat (job, { item }) {
  await hold(job, item)
  await job.bot.consume()
  await job.tick()
  return `Ate ${item}`
}

module.exports = { loot, store, craft, smelt, smith, equip, eat }
