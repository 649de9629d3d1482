// Nether portals, linked at eight blocks to one as in vanilla, and the portals into and out of the End.
const { Vec3 } = require('vec3')
const { fill, portal } = require('../worlds/shapes')

const WAIT_TICKS = 20
const SEARCH = { overworld: 128, the_nether: 16 }
const ALONG = { x: new Vec3(1, 0, 0), z: new Vec3(0, 0, 1) }
const INSIDE = [0, 1].flatMap(across => [0, 1, 2].map(up => [across, up]))
const FRAME = [[0, -1], [1, -1], [0, 3], [1, 3], ...[0, 1, 2].flatMap(up => [[-1, up], [2, up]])]

module.exports = arena => {
  const { serv, state, levels } = arena

  // Only the smallest portal, two by three, can be lit.
  arena.lightPortal = (level, spark) => {
    if (!SEARCH[level.name]) return false
    for (const [axis, along] of Object.entries(ALONG)) {
      for (const [across, up] of INSIDE) {
        const corner = spark.minus(along.scaled(across)).offset(0, -up, 0)
        const at = ([across, up]) => corner.plus(along.scaled(across)).offset(0, up, 0)
        if (FRAME.some(offset => level.kind(at(offset)).name !== 'obsidian') || INSIDE.some(offset => level.solid(at(offset)))) continue
        for (const offset of INSIDE) level.set(at(offset), `nether_portal[axis=${axis}]`)
        state.portals.push({ dimension: level.name, at: corner.toArray() })
        return true
      }
    }
    return false
  }

  function build (level, x, z) {
    let y = 5
    while (level.solid(new Vec3(x, y, z))) y++
    const put = (x, y, z, block) => level.set(new Vec3(x, y, z), block)
    fill(put, [x - 1, y, z], [x + 1, y + 2, z + 1], 'air')
    fill(put, [x - 1, y - 1, z], [x + 1, y - 1, z + 1], 'obsidian')
    portal(put, [x, y, z], 'nether_portal[axis=z]')
    state.portals.push({ dimension: level.name, at: [x, y, z] })
    return [x, y, z]
  }

  function crossNether (player) {
    const [level, scale] = player.world === levels.overworld ? [levels.the_nether, 1 / 8] : [levels.overworld, 8]
    const { x, z } = player.position.scaled(scale).floored()
    const linked = state.portals.find(({ dimension, at }) => dimension === level.name && Math.hypot(at[0] - x, at[2] - z) <= SEARCH[level.name])
    player.travel(level, new Vec3(...linked?.at ?? build(level, x, z)).offset(0.5, 0, 0.5))
    if (level === levels.the_nether) player.award('story/enter_the_nether')
  }

  function crossEnd (player) {
    if (player.world !== levels.the_end) {
      player.travel(levels.the_end, new Vec3(...levels.the_end.terrain.spawn))
      player.award('story/enter_the_end')
      return arena.beginFight()
    }
    player._client.write('game_state_change', { reason: 'win_game', gameMode: player.record.seenCredits ? 0 : 1 })
    player.record.seenCredits = player.watchingCredits = true
    arena.save()
  }

  serv.on('newPlayer', player => {
    // A player who arrives in a portal must step out before it works again.
    let waited = 0
    player.on('placed', () => { waited = -Infinity })
    player.on('tick', () => {
      if (player.health <= 0 || player.watchingCredits) return
      const { name } = player.world.kind(player.position)
      waited = name === 'nether_portal' ? waited + 1 : 0
      if (waited >= WAIT_TICKS) crossNether(player)
      else if (name === 'end_portal') crossEnd(player)
    })
  })
}
