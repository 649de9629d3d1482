// Wooded hills around two level clearings: the village with its quarry, and the stronghold's ruin.
// The ground is low so that a renderer has few chunk sections to draw.
const { seeded, outside, fill, portal } = require('./shapes')

const GROUND = 6
const FLOOR = GROUND + 1
const CLEARINGS = [[-16, -12, 36, 18], [266, 72, 300, 92]]
const HUTS = [[11, -9, 'red', 'oak_planks'], [18, -9, 'yellow', 'spruce_planks'], [25, -9, 'blue', 'birch_planks']]
const GROVE = [[27, 2], [-4, -6], [-9, -9], [-10, -3], [-14, -7], [1, -10], [19, 15], [33, -6]]
const VEINS = [
  ['stone', [-7, 4], [-5, 7]], ['coal_ore', [-13, 3], [-12, 5]], ['iron_ore', [-12, 10], [-11, 11]],
  ['iron_ore', [-1, 15], [0, 16]], ['diamond_ore', [-7, 12], [-4, 15]], ['gold_ore', [4, 12], [6, 15]],
  ['gravel', [10, 13], [11, 14]], ['obsidian', [14, 13], [14, 15]]
]
const FLOWERS = ['poppy', 'dandelion', 'cornflower', 'oxeye_daisy', 'allium']
const LOOT = { iron_axe: 1, iron_sword: 1, obsidian: 12, iron_ingot: 1, flint: 1, bread: 4 }

module.exports = ({ seed }) => {
  const { chance, noise } = seeded(seed)
  const wild = (x, z) => outside(x, z, CLEARINGS)
  const height = (x, z) => GROUND + Math.round(Math.min(1, wild(x, z) / 12) * (noise(x, z, 19) * 12 + noise(x, z, 7) * 3 - 5))
  const trodden = (x, z) => wild(x, z) === 0 && Math.abs((z % 80) + 2 - 2 * Math.sin(x / 5)) < 1.3

  function ground (x, z, put) {
    const top = height(x, z)
    const rocky = top > GROUND + 6 || noise(x, z, 5) > 0.86
    put(x, 0, z, 'bedrock')
    fill(put, [x, 1, z], [x, top - 1, z], (_, y) => y < top - 2 ? 'stone' : 'dirt')
    if (top < GROUND - 1) {
      put(x, top, z, 'sand')
      fill(put, [x, top + 1, z], [x, GROUND - 2, z], 'water')
    } else if (rocky || trodden(x, z)) {
      put(x, top, z, ['coarse_dirt', 'andesite', 'coarse_dirt', 'cobblestone'][Math.floor(chance(x, z, 1) * 4)])
    } else {
      put(x, top, z, 'grass_block')
      const growth = chance(x, z, 2)
      if (growth < 0.07) put(x, top + 1, z, growth < 0.025 ? FLOWERS[Math.floor(growth * 200)] : 'grass')
    }
  }

  function tree (put, x, z, wood) {
    const base = height(x, z)
    for (const [y, radius] of [[4, 2], [5, 2], [6, 1]]) {
      for (let i = -radius; i <= radius; i++) {
        for (let j = -radius; j <= radius; j++) if (Math.abs(i * j) < radius * radius) put(x + i, base + y, z + j, `${wood}_leaves`)
      }
    }
    fill(put, [x, base + 1, z], [x, base + 4, z], `${wood}_log`)
  }

  function hut (put, x, z, colour, planks) {
    fill(put, [x - 2, GROUND, z - 2], [x + 3, GROUND, z + 2], 'cobblestone')
    fill(put, [x - 2, FLOOR, z - 2], [x + 3, FLOOR + 2, z + 2], (i, y, j) => {
      const [side, back] = [i === x - 2 || i === x + 3, j === z - 2]
      if (side && (back || j === z + 2)) return 'stripped_spruce_log'
      return !side && !back ? 'air' : y === FLOOR + 1 && (j === z || i === x) ? 'glass' : planks
    })
    fill(put, [x - 2, FLOOR + 3, z - 2], [x + 3, FLOOR + 3, z + 3], i => i & 1 ? `${colour}_wool` : 'white_wool')
    put(x - 1, FLOOR, z - 1, 'bookshelf')
    for (const i of [x, x + 1]) {
      put(i, FLOOR, z + 1, `${colour}_bed[facing=north,part=foot]`)
      put(i, FLOOR, z, `${colour}_bed[facing=north,part=head]`)
    }
  }

  function village (put) {
    for (const [x, z, colour, planks] of HUTS) hut(put, x, z, colour, planks)
    for (const [x, z] of GROVE) tree(put, x, z, 'oak')
    for (const [ore, [x0, z0], [x1, z1]] of VEINS) fill(put, [x0, FLOOR, z0], [x1, FLOOR + 1, z1], ore)
    put(6, FLOOR, -5, 'chest[facing=south]')
    fill(put, [4, FLOOR, -7], [7, FLOOR, -7], x => x & 1 ? 'hay_block' : 'pumpkin')
    fill(put, [31, GROUND, 5], [35, GROUND, 12], (x, _, z) => chance(x, z, 3) < 0.6 ? 'netherrack' : 'mossy_stone_bricks')
    fill(put, [31, FLOOR, 5], [35, FLOOR, 12], 'air')
    portal(put, [33, FLOOR, 8], 'air')
    fill(put, [33, FLOOR + 1, 10], [33, FLOOR + 2, 10], 'air')
  }

  function stronghold (put) {
    const brick = (x, y, z) => ['stone_bricks', 'mossy_stone_bricks', 'cracked_stone_bricks'][Math.floor(chance(x + y * 31, z, 4) * 3)]
    fill(put, [284, GROUND, 76], [298, GROUND, 88], brick)
    fill(put, [284, FLOOR, 76], [298, FLOOR + 4, 88], (x, y, z) => {
      const wall = x === 298 || z === 76 || z === 88 || (x === 284 && Math.abs(z - 82) > 2)
      return !wall || y > FLOOR + 2 + chance(x, z, 5) * 3 ? 'air' : y === FLOOR + 1 && (x + z) % 4 === 0 ? 'bookshelf' : brick(x, y, z)
    })
    fill(put, [291, GROUND, 81], [295, GROUND, 83], x => `end_portal_frame[eye=true,facing=${x < 293 ? 'east' : 'west'}]`)
    fill(put, [292, GROUND, 80], [294, GROUND, 84], (x, y, z) => `end_portal_frame[eye=true,facing=${z < 82 ? 'south' : 'north'}]`)
    fill(put, [292, GROUND, 81], [294, GROUND, 83], 'end_portal')
    fill(put, [292, GROUND - 1, 81], [294, GROUND - 1, 83], 'black_concrete')
  }

  function features (west, north, put) {
    for (let x = west - 2; x < west + 18; x++) {
      for (let z = north - 2; z < north + 18; z++) {
        if (chance(x, z, 6) < 0.009 && wild(x, z) > 3 && height(x, z) >= GROUND) tree(put, x, z, chance(x, z, 7) < 0.6 ? 'oak' : 'birch')
      }
    }
    if (wild(west + 8, north + 8) < 16) (west < 150 ? village : stronghold)(put)
  }

  return { ground, features, biome: 'plains', filler: 'andesite', spawn: [0.5, FLOOR, 0.5], chests: { [`6,${FLOOR},-5`]: LOOT } }
}
