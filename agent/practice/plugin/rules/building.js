// Breaking, placing and using blocks.
const { Vec3 } = require('vec3')

const REACH = 8
const FACES = [[0, -1, 0], [0, 1, 0], [0, 0, -1], [0, 0, 1], [-1, 0, 0], [1, 0, 0]].map(face => new Vec3(...face))
const [STARTED, FINISHED] = [0, 2]

module.exports = arena => {
  const { serv, registry } = arena
  const isBed = ({ name }) => name.endsWith('_bed')

  arena.free = (level, position) => {
    const inTheWay = ({ position: feet }) => Math.abs(feet.x - position.x - 0.5) < 0.8 && Math.abs(feet.z - position.z - 0.5) < 0.8 &&
      feet.y < position.y + 1 && feet.y + 1.8 > position.y
    return !level.solid(position) && level.kind(position).hardness !== null && !level.players().some(inTheWay)
  }

  function loot (block, tool) {
    if (!block.canHarvest(tool?.type ?? null) || /leaves|^grass$|glass/.test(block.name)) return undefined
    return registry.blockLoot[block.name]?.drops.find(drop => !drop.silkTouch)?.item
  }

  function dig (player, block) {
    const level = player.world
    const centre = block.position.offset(0.5, 0.5, 0.5)
    const item = loot(block, player.held())
    if (block.name === 'chest' || block.name === 'furnace') {
      const { slots } = arena.container(level, block.position)
      for (const { name, count } of slots.filter(Boolean)) arena.drop(level, centre, name, count)
      slots.fill(null)
    }
    if (isBed(block)) arena.removeBed(level, block)
    else level.set(block.position, 'air')
    if (item) arena.drop(level, centre, item, 1)
    player.count('mined', block.name)
  }

  function use (player, block, position) {
    if (!player.crouching && isBed(block)) return arena.useBed(player, block)
    if (!player.crouching && player.openWindow(block)) return
    const name = player.held()?.name
    if (name === 'flint_and_steel' && arena.lightPortal(player.world, position)) return player.count('used', name)
    if (!registry.blocksByName[name] || !arena.free(player.world, position)) return
    if (isBed({ name })) {
      if (!arena.placeBed(player, position, name)) return
    } else {
      player.world.set(position, name)
      if (name === 'chest' || name === 'furnace') arena.container(player.world, position, true)
    }
    player.count('used', name)
    player.spend()
  }

  serv.on('newPlayer', player => {
    const within = position => player.health > 0 && player.position.distanceTo(position.offset(0.5, 0.5, 0.5)) < REACH
    const correct = location => player._client.write('block_change', { location, type: player.world.stateAt(location) })

    player._client.on('block_dig', ({ status, location: { x, y, z } }) => {
      if (status !== STARTED && status !== FINISHED) return
      const block = player.world.block(new Vec3(x, y, z))
      if (status === STARTED && block.hardness !== 0) return
      if (within(block.position) && block.diggable && block.name !== 'air') dig(player, block)
      else correct(block.position)
    })

    player._client.on('block_place', ({ direction, location: { x, y, z } }) => {
      const clicked = new Vec3(x, y, z)
      if (!FACES[direction] || !within(clicked)) return
      const beside = clicked.plus(FACES[direction])
      use(player, player.world.block(clicked), beside)
      // Vanilla answers every click with both blocks, and clients wait for that.
      correct(clicked)
      correct(beside)
    })
  })
}
