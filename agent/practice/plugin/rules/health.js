// Damage, death, respawn, hunger and eating. Falls do no harm, and nobody starves.
const { Vec3 } = require('vec3')

const METRES_PER_FOOD = 40
const LEAST_FOOD = 8
const EAT_MS = 1600
const [HURT, DIED, FINISHED_EATING] = [2, 3, 9]

module.exports = arena => arena.serv.on('newPlayer', player => {
  const { registry, state, levels } = arena
  const client = player._client
  const status = entityStatus => player._writeNearby('entity_status', { entityId: player.id, entityStatus })
  let sprinted = 0

  player.hurt = (amount, cause) => {
    if (player.health <= 0 || player.watchingCredits) return
    player.count('custom', 'damage_taken', Math.round(amount * 10))
    if (amount >= player.health) die(cause)
    player.updateHealth(Math.max(0, player.health - amount))
    status(player.health ? HURT : DIED)
  }

  function die (cause) {
    arena.announce(`${player.username} ${cause}`)
    player.count('custom', 'deaths')
    player.closeWindow()
    for (const { name, count } of player.slots.filter(Boolean)) arena.drop(player.world, player.position, name, count, 40)
    player.slots.fill(null)
  }

  client.on('client_command', ({ actionId }) => {
    if (actionId !== 'perform_respawn' || (player.health > 0 && !player.watchingCredits)) return
    if (player.health <= 0) Object.assign(player, { health: 20, food: 20 })
    player.watchingCredits = false
    player.travel(levels.overworld, new Vec3(...levels.overworld.terrain.spawn))
  })

  client.on('entity_action', ({ actionId }) => {
    if (actionId.endsWith('_sprinting')) player.sprinting = actionId === 'start_sprinting'
    if (actionId.endsWith('_sneaking')) player.crouching = actionId === 'start_sneaking'
  })

  client.on('use_item', () => {
    const food = registry.foodsByName[player.held()?.name]
    if (!food || player.food === 20) return
    setTimeout(() => {
      if (player.held()?.name !== food.name) return
      player.count('used', food.name)
      player.updateFood(Math.min(20, player.food + food.foodPoints))
      player.spend()
      status(FINISHED_EATING)
    }, EAT_MS)
  })

  player.on('walked', metres => {
    if (player.sprinting) sprinted += metres
    if (sprinted < METRES_PER_FOOD) return
    sprinted = 0
    player.updateFood(Math.max(LEAST_FOOD, player.food - 1))
  })

  player.on('tick', () => {
    if (state.ticks % 10) return
    if (player.position.y < -64) player.hurt(20, 'fell out of the world')
    else if (player.world.kind(player.position).name === 'lava') player.hurt(4, 'tried to swim in lava')
    else if (state.ticks % 20 === 0 && player.food >= 18 && player.health > 0 && player.health < 20) player.updateHealth(Math.min(20, player.health + 1))
  })
})
