// Shapes for the blocks that the game draws in code, so that resource packs hold no model for them.
'use strict'

// The mesher takes any block with "air" in its name for air.
const drawnName = name => name.replace('stairs', 'steps')

function completed (states) {
  const box = (like, from, to) => {
    const [{ model }] = [Object.values(states[like].variants)[0]].flat()
    const faces = Object.entries(model.elements[0].faces).map(([side, { texture }]) => [side, { texture }])
    return { from, to, faces: Object.fromEntries(faces) }
  }
  const model = (...elements) => ({ ao: false, textures: {}, elements })
  const turned = (properties, shape) => Object.entries({ north: 0, east: 90, south: 180, west: 270 })
    .map(([facing, y]) => [`facing=${facing}${properties}`, { model: shape, y }])
  const all = Object.fromEntries(Object.entries(states).map(([name, state]) => [drawnName(name), state]))
  // Before 1.14 the blocks that lend their textures had other names.
  if (!states.barrel) return all

  for (const [name, like] of [['chest', 'barrel'], ['trapped_chest', 'barrel'], ['ender_chest', 'obsidian']]) {
    const chest = model(box(like, [1, 0, 1], [15, 14, 15]), box('iron_block', [7, 7, 0], [9, 11, 1]))
    all[name] = { variants: Object.fromEntries(turned('', chest)) }
  }
  for (const name of Object.keys(states).filter(name => name.endsWith('_bed'))) {
    const [frame, wool] = [box('oak_planks', [0, 0, 0], [16, 4, 16]), name.replace('_bed', '_wool')]
    const foot = model(frame, box(wool, [0, 4, 0], [16, 9, 16]))
    const head = model(frame, box(wool, [0, 4, 8], [16, 9, 16]), box('white_wool', [0, 4, 0], [16, 9, 8]))
    all[name] = { variants: Object.fromEntries([...turned(',part=foot', foot), ...turned(',part=head', head)]) }
  }
  all.end_portal = { variants: { '': { model: model(box('black_concrete_powder', [0, 11, 0], [16, 12, 16])) } } }
  all.end_gateway = states.black_concrete_powder
  return all
}

module.exports = { completed, drawnName }
