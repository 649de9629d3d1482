// The packets that a client joining late needs. Each replaces the one that it makes obsolete, so the
// store grows with the loaded world and not with time.
'use strict'

const LATEST = new Set([
  'difficulty', 'tags', 'declare_recipes', 'spawn_position', 'update_time', 'update_health', 'experience',
  'update_view_position', 'update_view_distance'
])
const SPAWNS = new Set(['spawn_entity', 'spawn_entity_living', 'named_entity_spawn', 'spawn_entity_painting'])
const byte = radians => Math.round(radians / Math.PI * 128) << 24 >> 24

class Replay {
  constructor (bot) {
    Object.assign(this, { bot, session: new Map(), chunks: new Map(), entities: new Map() })
  }

  add (name, packet, bytes) {
    const { session, chunks, entities } = this
    if (name === 'login') {
      this.world = packet.worldName
      for (const store of [session, chunks, entities]) store.clear()
      session.set(name, bytes)
    } else if (name === 'respawn') {
      // The client drops its world only when the dimension changes.
      if (packet.worldName !== this.world) [chunks, entities].forEach(store => store.clear())
      this.world = packet.worldName
      renew(session, name, bytes)
    } else if (LATEST.has(name)) {
      renew(session, name, bytes)
    } else if (name === 'player_info' && packet.action === 'add_player') {
      renew(session, `player ${packet.data.map(player => player.uuid)}`, bytes)
    } else if (name === 'boss_bar') {
      if (packet.action === 1) [0, 2].forEach(action => session.delete(`bar ${packet.entityUUID} ${action}`))
      else if (packet.action === 0 || packet.action === 2) renew(session, `bar ${packet.entityUUID} ${packet.action}`, bytes)
    } else if (SPAWNS.has(name)) {
      entities.set(packet.entityId, new Map([[name, bytes]]))
    } else if (name === 'entity_destroy') {
      packet.entityIds.forEach(id => entities.delete(id))
    } else if (name === 'entity_metadata' || name === 'entity_equipment') {
      const fields = (packet.metadata ?? packet.equipments).map(field => field.key ?? field.slot)
      if (entities.has(packet.entityId)) renew(entities.get(packet.entityId), `${name} ${fields}`, bytes)
    } else {
      this.addTerrain(name, packet, bytes)
    }
  }

  addTerrain (name, packet, bytes) {
    const chunk = (x, z) => this.chunks.get(`${x},${z}`) ?? this.chunks.set(`${x},${z}`, new Map()).get(`${x},${z}`)
    if (name === 'unload_chunk') {
      this.chunks.delete(`${packet.chunkX},${packet.chunkZ}`)
    } else if (name === 'update_light') {
      renew(chunk(packet.chunkX, packet.chunkZ), `light ${packet.skyLightMask} ${packet.blockLightMask}`, bytes)
    } else if (name === 'map_chunk') {
      const held = chunk(packet.x, packet.z)
      if (packet.groundUp) [...held.keys()].filter(key => !key.startsWith('light')).forEach(key => held.delete(key))
      renew(held, `sections ${packet.groundUp} ${packet.bitMap}`, bytes)
    } else if (name === 'block_change') {
      const { x, y, z } = packet.location
      renew(chunk(x >> 4, z >> 4), `block ${x} ${y} ${z}`, bytes)
    } else if (name === 'multi_block_change' && packet.chunkCoordinates) {
      const { x, y, z } = packet.chunkCoordinates
      renew(chunk(x, z), `blocks ${y} ${packet.records.map(record => Number(record) & 0xfff)}`, bytes)
    }
  }

  play (client) {
    for (const store of [this.session, ...this.chunks.values(), ...this.entities.values()]) {
      store.forEach(bytes => client.writeRaw(bytes))
    }
    // Later moves are relative, so each entity is put where it is now.
    for (const entityId of this.entities.keys()) {
      const entity = this.bot.entities[entityId]
      if (!entity) continue
      const { position: { x, y, z }, yaw, pitch } = entity
      client.write('entity_teleport', { entityId, x, y, z, yaw: byte(Math.PI - yaw), pitch: byte(-pitch), onGround: false })
    }
  }
}

function renew (store, key, bytes) {
  store.delete(key)
  store.set(key, bytes)
}

module.exports = { Replay }
