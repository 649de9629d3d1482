// Items on the ground: they fall straight down, are picked up as in vanilla, and last five minutes.
const { randomUUID } = require('crypto')

const LIFE_TICKS = 6000
const ITEM_METADATA = { key: 7, type: 6 }

module.exports = arena => {
  const { serv, registry } = arena
  const drops = new Set()

  arena.drop = (level, position, name, count, delay = 10) => {
    const entity = serv.initEntity('object', registry.entitiesByName.item.id, level, position)
    const value = { present: true, itemId: registry.itemsByName[name].id, itemCount: count }
    Object.assign(entity, { uuid: randomUUID(), data: 1, metadata: [{ ...ITEM_METADATA, value }] })
    entity.updateAndSpawn()
    drops.add({ entity, name, count, delay, age: 0 })
  }

  function touches (player, { x, y, z }) {
    const feet = player.position
    return player.health > 0 && Math.abs(x - feet.x) < 1.425 && Math.abs(z - feet.z) < 1.425 && y > feet.y - 0.75 && y < feet.y + 2.3
  }

  function pickUp (drop) {
    for (const player of drop.entity.world.players()) {
      const taken = touches(player, drop.entity.position) && player.give(drop.name, drop.count)
      if (!taken) continue
      player.count('picked_up', drop.name, taken)
      drop.entity.world.send('collect', { collectedEntityId: drop.entity.id, collectorEntityId: player.id, pickupItemCount: taken })
      drop.count -= taken
    }
  }

  serv.on('tick', () => {
    for (const drop of drops) {
      const { world, position } = drop.entity
      if (++drop.age >= drop.delay) pickUp(drop)
      if (drop.count === 0 || drop.age >= LIFE_TICKS || position.y <= 0 || world.kind(position).name === 'lava') {
        drops.delete(drop)
        drop.entity.destroy()
      } else if (!world.solid(position.offset(0, -0.25, 0))) {
        drop.entity.sendPosition(position.offset(0, -0.25, 0), false)
      }
    }
  })
}
