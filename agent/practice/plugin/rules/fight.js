// The dragon fight as clients and the save see it: the entity, its breath, its death and the exit portal.
const { randomUUID } = require('crypto')
const { Vec3 } = require('vec3')
const { Dragon, PHASE } = require('../dragon')

const FULL_HEALTH = 200
const DEATH_TICKS = 200
const PARTS = 8
const MELEE = { reach: 6, sword: 6, other: 1 }
const BREATH = { radius: 3, ticks: 120, damage: 3 }
const [HURT, DIED, DEATH_EVENT] = [2, 3, 1028]

module.exports = arena => {
  const { serv, registry, state, log, options } = arena
  const end = arena.levels.the_end
  const fountain = new Vec3(...end.terrain.fountain)
  const clouds = new Set()
  let dragon, entity, slayer
  let deadTicks = 0

  const vitals = () => [{ key: 8, type: 2, value: dragon.health }, { key: 15, type: 1, value: PHASE[dragon.phase] }]
  const bar = fields => ({ entityUUID: state.fight.uuid, health: dragon.health / FULL_HEALTH, ...fields })
  const status = entityStatus => end.send('entity_status', { entityId: entity.id, entityStatus })

  function spawn (type, name, position, metadata, uuid = randomUUID()) {
    const made = Object.assign(serv.initEntity(type, registry.entitiesByName[name].id, end, position), { uuid, metadata, data: 0, headPitch: 0 })
    made.updateAndSpawn()
    return made
  }

  function summon () {
    dragon = new Dragon(fountain, state.fight.health, options.dragon === 'flying')
    entity = spawn('mob', 'ender_dragon', dragon.position, vitals(), state.fight.uuid)
    // Its head, body, tail and wings take the ids after its own.
    serv.entityMaxId += PARTS
  }

  arena.beginFight = () => {
    if (state.fight) return
    log.info('Scanning for legacy world dragon fight...')
    log.info('Found that the dragon has not yet been killed in this world.')
    state.fight = { uuid: randomUUID(), health: FULL_HEALTH, over: false }
    summon()
  }
  if (state.fight && !state.fight.over) summon()

  arena.hitDragon = (player, damageAt) => {
    if (!dragon?.hit(damageAt(dragon.head()))) return
    slayer = player
    status(HURT)
  }

  function show () {
    // A dragon's yaw points at its tail.
    const yaw = Math.round((Math.PI - dragon.heading) * 128 / Math.PI) << 24 >> 24
    Object.assign(entity, { position: dragon.position, yaw })
    end.send('entity_teleport', { entityId: entity.id, ...dragon.position, yaw, pitch: 0, onGround: false })
    for (const player of end.players().filter(player => !player.seesBar)) {
      player.seesBar = true
      player._client.write('boss_bar', bar({ action: 0, title: '{"translate":"entity.minecraft.ender_dragon"}', color: 0, dividers: 0, flags: 6 }))
    }
    if (JSON.stringify(vitals()) === JSON.stringify(entity.metadata)) return
    state.fight.health = dragon.health
    entity.setAndUpdateMetadata(vitals())
    end.send('boss_bar', bar({ action: 2 }))
  }

  function breathe () {
    for (const cloud of clouds) {
      const inside = end.players().filter(player => player.position.distanceTo(cloud.position) < BREATH.radius)
      if (++cloud.age % 20 === 0) for (const player of inside) player.hurt(BREATH.damage, 'was killed by Ender Dragon using magic')
      if (cloud.age < BREATH.ticks) continue
      clouds.delete(cloud)
      cloud.destroy()
    }
  }

  function die () {
    if (deadTicks++ === 0) {
      status(DIED)
      end.send('world_event', { effectId: DEATH_EVENT, location: dragon.position.floored(), data: 0, global: true })
      slayer?.count('killed', 'ender_dragon')
      slayer?.award('end/kill_dragon')
    }
    dragon.position = dragon.position.offset(0, 0.1, 0)
    if (deadTicks < DEATH_TICKS) return
    serv._writeAll('boss_bar', bar({ action: 1 }))
    entity.destroy()
    dragon = null
    for (let x = -2; x <= 2; x++) {
      for (let z = -2; z <= 2; z++) if ((x || z) && Math.hypot(x, z) <= 2.5) end.set(fountain.offset(x, 0, z), 'end_portal')
    }
    end.set(fountain.offset(0, 4, 0), 'dragon_egg')
    state.fight.over = true
    arena.save()
  }

  serv.on('tick', () => {
    breathe()
    if (!dragon || !end.players().length) return
    const target = end.players().find(player => player.health > 0)?.position
    const burst = dragon.health > 0 && dragon.tick(target)
    if (burst) clouds.add(Object.assign(spawn('object', 'area_effect_cloud', burst, [{ key: 7, type: 2, value: BREATH.radius }]), { age: 0 }))
    show()
    if (dragon.health === 0) die()
  })

  serv.on('newPlayer', player => player._client.on('use_entity', ({ target, mouse }) => {
    if (!dragon || mouse !== 1 || player.world !== end || target < entity.id || target > entity.id + PARTS) return
    const damage = player.held()?.name.endsWith('_sword') ? MELEE.sword : MELEE.other
    arena.hitDragon(player, head => head.distanceTo(player.position) < MELEE.reach ? damage : 0)
  }))
}
