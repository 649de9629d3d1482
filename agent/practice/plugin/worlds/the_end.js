// The island, its ten obsidian pillars and the fountain that becomes the exit portal.
const { seeded, fill } = require('./shapes')

const FLOOR = 63
const RADIUS = 44

module.exports = ({ seed }) => {
  const { chance, noise } = seeded(seed)

  function ground (x, z, put) {
    const inland = RADIUS + noise(x, z, 11) * 6 - Math.hypot(x, z)
    if (inland < 0) return
    const level = Math.abs(z) < 5 || Math.hypot(x, z) < 15
    const top = FLOOR - 1 + (level ? 0 : Math.round(noise(x, z, 8) * 3 - 1.2))
    fill(put, [x, Math.max(FLOOR - 6, top - Math.ceil(inland)), z], [x, top, z], 'end_stone')
    if (noise(x, z, 3) > 0.8) put(x, top, z, chance(x, z, 1) < 0.7 ? 'end_stone_bricks' : 'purpur_block')
  }

  function disc (put, [x, z], radius, low, high, block) {
    const reach = Math.floor(radius)
    for (let i = -reach; i <= reach; i++) {
      for (let j = -reach; j <= reach; j++) if (Math.hypot(i, j) <= radius) fill(put, [x + i, low, z + j], [x + i, high, z + j], block)
    }
  }

  function features (west, north, put) {
    for (let pillar = 0; pillar < 10; pillar++) {
      const angle = (pillar + 0.5) * Math.PI / 5
      const [x, z] = [Math.round(33 * Math.cos(angle)), Math.round(33 * Math.sin(angle))]
      if (Math.abs(x - west - 8) > 12 || Math.abs(z - north - 8) > 12) continue
      const top = FLOOR + 10 + Math.floor(chance(pillar, 0, 2) * 14)
      disc(put, [x, z], 2.3, FLOOR - 2, top, (i, y, j) => chance(i + y * 31, j, 3) < 0.15 ? 'crying_obsidian' : 'obsidian')
      put(x, top + 1, z, 'bedrock')
    }
    disc(put, [0, 0], 3.5, FLOOR - 1, FLOOR, 'bedrock')
    disc(put, [0, 0], 2.5, FLOOR, FLOOR, 'air')
    fill(put, [0, FLOOR, 0], [0, FLOOR + 3, 0], 'bedrock')
    fill(put, [-38, FLOOR - 1, -2], [-34, FLOOR - 1, 2], 'obsidian')
  }

  return { ground, features, biome: 'the_end', filler: 'end_stone', spawn: [-35.5, FLOOR, 0.5], fountain: [0, FLOOR, 0] }
}
