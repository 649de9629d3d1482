// A cavern with lava lakes, crossed by one level ledge that a lava channel cuts in two.
const { seeded, outside, fill } = require('./shapes')

const GROUND = 6
const ROOF = 22
const LEDGE = [[-6, -10, 12, 12], [8, 2, 40, 15]]
const CHANNEL = [23, 25]
const DEBRIS = [[[-3, -8], [-1, -7]], [[4, -8], [6, -7]]]

module.exports = ({ seed }) => {
  const { chance, noise } = seeded(seed)
  const wild = (x, z) => outside(x, z, LEDGE)

  function surface (x, z) {
    const patch = noise(x, z, 9)
    if (patch > 0.66) return 'crimson_nylium'
    if (patch < 0.22) return 'warped_nylium'
    return chance(x, z, 1) < 0.08 ? 'nether_quartz_ore' : noise(x, z, 4) > 0.8 ? 'blackstone' : 'netherrack'
  }

  function ground (x, z, put) {
    const away = wild(x, z)
    const channel = x >= CHANNEL[0] && x <= CHANNEL[1] && away < 22
    const relief = Math.min(1, away / 6) * (noise(x, z, 13) * 14 - 8) + Math.max(0, away - 18) * 1.3
    const top = channel ? 2 : Math.max(1, Math.min(ROOF, GROUND + Math.round(relief)))
    const ceiling = ROOF - Math.round(noise(x, z, 6) ** 2 * 7)
    put(x, 0, z, 'bedrock')
    fill(put, [x, 1, z], [x, top, z], (_, y) => y === top ? surface(x, z) : chance(x + y * 31, z, 2) < 0.05 ? 'magma_block' : 'netherrack')
    fill(put, [x, top + 1, z], [x, GROUND - 2, z], 'lava')
    fill(put, [x, ceiling, z], [x, ROOF + 1, z], 'netherrack')
    if (noise(x, z, 3) > 0.88) fill(put, [x, ceiling - 1 - Math.floor(chance(x, z, 3) * 2), z], [x, ceiling, z], 'glowstone')
    if (away > 2 && chance(x, z, 4) < 0.012) fill(put, [x, top, z], [x, ceiling, z], chance(x, z, 5) < 0.3 ? 'lava' : 'basalt')
    else if (top >= GROUND && surface(x, z) === 'crimson_nylium' && chance(x, z, 6) < 0.12) put(x, top + 1, z, 'crimson_roots')
  }

  function features (west, north, put) {
    for (const [[x0, z0], [x1, z1]] of DEBRIS) fill(put, [x0, GROUND + 1, z0], [x1, GROUND + 2, z1], 'ancient_debris')
    for (const x of [14, 20, 28, 38]) {
      fill(put, [x, GROUND + 1, 15], [x, GROUND + 5, 15], 'nether_bricks')
      put(x, GROUND + 6, 15, 'shroomlight')
    }
  }

  return { ground, features, biome: 'nether_wastes', filler: 'netherrack' }
}
