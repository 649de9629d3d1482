// The dragon's model lists each part once, at the origin; the game's code joins them. So does this.

// Lengths are sixteenths of a block, with the head towards -z and the feet near y = 0.
export function dragonParts (dragon) {
  const geometry = dragon.geometry.default
  const cubes = (name, [x, y, z]) => {
    const { pivot, cubes } = geometry.bones.find(bone => bone.name === name)
    return cubes.map(cube => ({ ...cube, origin: [x, y, z].map((to, axis) => cube.origin[axis] - pivot[axis] + to) }))
  }
  const chain = (count, at) => Array.from({ length: count }, (_, link) => cubes('neck', at(link))).flat()
  const model = (...parts) => ({ ...dragon, geometry: { default: { ...geometry, bones: [{ name: 'all', cubes: parts.flat() }] } } })
  const legs = side => [
    ...cubes('frontleg', [12 * side, 32, -22]), ...cubes('frontfoot', [12 * side, 12, -22]),
    ...cubes('rearleg', [16 * side, 36, 18]), ...cubes('rearfoot', [16 * side, 8, 18])
  ]
  return {
    dragon_body: model(
      cubes('body', [0, 50, -16]),
      chain(5, link => [0, 38 - link, -37 - 10 * link]),
      cubes('head', [0, 33, -88]),
      cubes('jaw', [0, 29, -96]),
      chain(12, link => [0, 40 + 4 * Math.sin(link / 2), 37 + 10 * link]),
      legs(1),
      legs(-1)
    ),
    dragon_wing: model(cubes('wing', [0, 0, 0]), cubes('wingtip', [-56, 0, 0]))
  }
}
