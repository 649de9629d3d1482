// One dimension: generated from the seed, with the players' edits laid over it.
const { Vec3 } = require('vec3')

const cell = ({ x, y, z }) => `${x},${y},${z}`

class Level {
  constructor (arena, name, terrain) {
    Object.assign(this, { arena, name, terrain, columns: new Map(), states: new Map() })
    this.Chunk = require('prismarine-chunk')(arena.registry)
    this.Block = require('prismarine-block')(arena.registry)
    this.edits = arena.state.edits[name] ??= {}
  }

  // `block` is written as in a command: `oak_log` or `red_bed[facing=east,part=head]`.
  state (block) {
    if (!this.states.has(block)) {
      const [name, ...pairs] = block.split(/[[,\]]/).filter(Boolean)
      const usual = this.Block.fromStateId(this.arena.registry.blocksByName[name].defaultState, 0)
      const properties = { ...usual.getProperties(), ...Object.fromEntries(pairs.map(pair => pair.split('='))) }
      this.states.set(block, pairs.length ? this.Block.fromProperties(name, properties, 0).stateId : usual.stateId)
    }
    return this.states.get(block)
  }

  column (chunkX, chunkZ) {
    const key = `${chunkX},${chunkZ}`
    if (!this.columns.has(key)) this.columns.set(key, this.generate(chunkX, chunkZ))
    return this.columns.get(key)
  }

  generate (chunkX, chunkZ) {
    const column = new this.Chunk()
    const at = new Vec3(0, 0, 0)
    const [west, north] = [chunkX * 16, chunkZ * 16]
    const put = (x, y, z, block) => {
      if (x >> 4 !== chunkX || z >> 4 !== chunkZ) return
      const kept = this.arena.options.withhold.includes(block) ? this.terrain.filler : block
      column.setBlockStateId(at.set(x - west, y, z - north), this.state(kept))
    }
    for (let x = west; x < west + 16; x++) for (let z = north; z < north + 16; z++) this.terrain.ground(x, z, put)
    this.terrain.features(west, north, put)
    for (const [key, block] of Object.entries(this.edits)) put(...key.split(',').map(Number), block)
    column.biomes.fill(this.arena.registry.biomesByName[this.terrain.biome].id)
    const light = this.name === 'overworld' ? 'setSkyLight' : 'setBlockLight'
    column.sections.forEach((section, index) => {
      for (let i = 0; section && i < 4096; i++) column[light](at.set(i & 15, index * 16 + (i >> 8), (i >> 4) & 15), 15)
    })
    return column
  }

  stateAt (position) {
    const { x, y, z } = position.floored()
    return y < 0 || y > 255 ? 0 : this.column(x >> 4, z >> 4).getBlockStateId(new Vec3(x & 15, y, z & 15))
  }

  block (position) {
    return Object.assign(this.Block.fromStateId(this.stateAt(position), 0), { position: position.floored() })
  }

  kind (position) { return this.arena.registry.blocksByStateId[this.stateAt(position)] }
  solid (position) { return this.kind(position).boundingBox === 'block' }
  players () { return this.arena.serv.players.filter(player => player.world === this) }

  send (packet, fields) {
    for (const player of this.players()) player._client.write(packet, fields)
  }

  set (position, block) {
    const { x, y, z } = position
    if (y < 0 || y > 255) return
    this.column(x >> 4, z >> 4).setBlockStateId(new Vec3(x & 15, y, z & 15), this.state(block))
    this.edits[cell(position)] = block
    this.send('block_change', { location: position, type: this.state(block) })
  }
}

module.exports = { Level, cell }
