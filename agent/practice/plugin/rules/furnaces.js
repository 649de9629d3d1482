// Smelting, at half a second an item where vanilla takes ten. Fuel lasts for as many items as in vanilla.
const COOK_TICKS = 10
const PRODUCTS = { iron_ore: 'iron_ingot', gold_ore: 'gold_ingot', ancient_debris: 'netherite_scrap', cobblestone: 'stone', sand: 'glass', oak_log: 'charcoal' }

const itemsPerFuel = name => /^(char)?coal$/.test(name) ? 8 : /_(planks|log)$/.test(name) ? 1.5 : name === 'stick' ? 0.5 : 0

function cook (furnace) {
  const [input, fuel, output] = furnace.slots
  const product = PRODUCTS[input?.name]
  const room = product && (!output || (output.name === product && output.count < 64))
  if (room && !furnace.burning && itemsPerFuel(fuel?.name ?? '')) {
    furnace.burning = itemsPerFuel(fuel.name) * COOK_TICKS
    if (--fuel.count === 0) furnace.slots[1] = null
  }
  furnace.cooked = room && furnace.burning ? (furnace.cooked ?? 0) + 1 : 0
  if (furnace.burning) furnace.burning--
  if (furnace.cooked < COOK_TICKS) return
  furnace.cooked = 0
  furnace.slots[2] = { name: product, count: (output?.count ?? 0) + 1 }
  if (--input.count === 0) furnace.slots[0] = null
}

module.exports = ({ serv, state }) => serv.on('tick', () => {
  for (const container of Object.values(state.containers)) if (container.name === 'furnace') cook(container)
})
