// Beds: two blocks long, slept in at night in the Overworld, and explosive everywhere else.
const { Vec3 } = require('vec3')

const POWER = 5
const SLEEP_MS = 2000
const NIGHT = [12541, 23458]
const POSE = { key: 6, type: 18 }
const [STANDING, SLEEPING, LEAVE_BED] = [0, 2, 2]
const AHEAD = { south: new Vec3(0, 0, 1), west: new Vec3(-1, 0, 0), north: new Vec3(0, 0, -1), east: new Vec3(1, 0, 0) }

// Vanilla's damage to what stands `distance` from the blast with the share `exposure` of it in view.
function damage (distance, exposure) {
  const impact = Math.max(0, 1 - distance / (2 * POWER)) * exposure
  return impact && Math.floor((impact * impact + impact) * 7 * POWER + 1)
}

// The arena's rule for cover is simpler than vanilla's rays: a block in front of the legs takes nearly all of it.
function exposure (level, player, centre) {
  const legs = player.position.offset(0, 0.1, 0)
  const towards = new Vec3(centre.x - legs.x, 0, centre.z - legs.z).normalize()
  return level.solid(legs.plus(towards)) ? 0.1 : 1
}

module.exports = arena => {
  const { serv } = arena

  arena.placeBed = (player, foot, name) => {
    const facing = Object.keys(AHEAD)[Math.round(player.yaw / 64) & 3]
    const head = foot.plus(AHEAD[facing])
    if (!arena.free(player.world, head)) return false
    player.world.set(foot, `${name}[facing=${facing},part=foot]`)
    player.world.set(head, `${name}[facing=${facing},part=head]`)
    return true
  }

  arena.removeBed = (level, block) => {
    const { facing, part } = block.getProperties()
    level.set(block.position, 'air')
    level.set(block.position.plus(AHEAD[facing].scaled(part === 'foot' ? 1 : -1)), 'air')
  }

  function explode (level, block) {
    const centre = block.position.offset(0.5, 0.5, 0.5)
    arena.removeBed(level, block)
    level.send('explosion', { ...centre, radius: POWER, affectedBlockOffsets: [], playerMotionX: 0, playerMotionY: 0, playerMotionZ: 0 })
    for (const player of level.players()) {
      // Easy difficulty halves an explosion's damage to players.
      const full = damage(player.position.distanceTo(centre), exposure(level, player, centre))
      if (full) player.hurt(Math.min(full, full / 2 + 1), 'was killed by [Intentional Game Design]')
    }
    return head => damage(head.distanceTo(centre), 1)
  }

  function sleep (player) {
    if (serv.time < NIGHT[0] || serv.time > NIGHT[1]) return player.chat('You can sleep only at night')
    const pose = value => player._writeNearby('entity_metadata', { entityId: player.id, metadata: [{ ...POSE, value }] })
    pose(SLEEPING)
    player.award('adventure/sleep_in_bed')
    setTimeout(() => {
      serv.setTime(0)
      pose(STANDING)
      player._writeNearby('animation', { entityId: player.id, animation: LEAVE_BED })
    }, SLEEP_MS)
  }

  arena.useBed = (player, block) => {
    if (player.world.name === 'overworld') return sleep(player)
    const damageAt = explode(player.world, block)
    if (player.world.name === 'the_end') arena.hitDragon(player, damageAt)
  }
}
