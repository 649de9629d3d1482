// A worker thread that turns chunk sections into triangles with prismarine-viewer's mesher.
'use strict'
const { parentPort, workerData } = require('worker_threads')
const { Vec3 } = require('vec3')
const { getSectionGeometry } = require('prismarine-viewer/viewer/lib/models')
const { World } = require('prismarine-viewer/viewer/lib/world')
const { completed, drawnName } = require('./blocks')

const states = completed(require(`prismarine-viewer/public/blocksStates/${workerData.version}.json`))
const SIDES = [[0, 0, 0], [1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1], [0, 1, 0], [0, -1, 0]]

class DrawnWorld extends World {
  getBlock (position) {
    const block = super.getBlock(position)
    if (block && block.variant === undefined) block.name = drawnName(block.name)
    return block
  }
}

const world = new DrawnWorld(workerData.game)
const stale = new Map()
let [epoch, number, eye, working] = [0, 0, new Vec3(0, 0, 0), false]

function spoil (x, y, z) {
  const corner = new Vec3(x & ~15, y & ~15, z & ~15)
  const column = world.getColumn(corner.x, corner.z)
  const section = column?.sections[(corner.y - (column.minY ?? 0)) >> 4]
  if (section) stale.set(corner.toString(), corner)
}

const handlers = {
  clear (message) {
    epoch = message.epoch
    world.columns = {}
    stale.clear()
  },
  unload ({ x, z }) {
    world.removeColumn(x, z)
    parentPort.postMessage({ type: 'unload', epoch, x, z })
  },
  column ({ x, z, json }) {
    const { minY = 0, sections } = world.addColumn(x, z, json)
    parentPort.postMessage({ type: 'column', epoch, x, z, kept: sections.flatMap((s, i) => s ? [minY + 16 * i] : []) })
    for (let i = 0; i < sections.length; i++) {
      for (const [dx, , dz] of SIDES.slice(0, 5)) spoil(x + 16 * dx, minY + 16 * i, z + 16 * dz)
    }
  },
  block ({ position: { x, y, z }, stateId }) {
    world.setBlockStateId(new Vec3(x, y, z), stateId)
    for (const [dx, dy, dz] of SIDES) spoil(x + dx, y + dy, z + dz)
  }
}

// The game lights a face by its direction: top, then north and south, east and west, and bottom.
function shade (normals, at) {
  const [x, y, z] = normals.subarray(at, at + 3)
  return 0.65 * x * x + (y > 0 ? 1 : 0.55) * y * y + 0.82 * z * z
}

// A pixel on a face's very edge would otherwise take its colour from the next tile of the atlas.
function inset (uvs) {
  return uvs.map((value, at) => {
    const first = at - at % 8 + at % 2
    const centre = (uvs[first] + uvs[first + 2] + uvs[first + 4] + uvs[first + 6]) / 4
    return value + 0.04 * (centre - value)
  })
}

function meshNearest () {
  let nearest
  for (const corner of stale.values()) {
    if (!nearest || corner.distanceSquared(eye) < nearest.distanceSquared(eye)) nearest = corner
  }
  working = Boolean(nearest)
  if (!nearest) return parentPort.postMessage({ type: 'idle', number })
  stale.delete(nearest.toString())
  const { x, y, z } = nearest
  if (world.getColumn(x, z)) {
    const { positions, normals, colors, uvs, indices } = getSectionGeometry(x, y, z, world, states)
    // Corners that the mesher leaves nearly black would hide most of a cave.
    const lit = colors.map((value, at) => (0.2 + 0.8 * value) * shade(normals, at - at % 3))
    const body = Buffer.concat([positions, lit, inset(uvs), Uint32Array.from(indices)].map(part => Buffer.from(part.buffer)))
    parentPort.postMessage({ type: 'section', epoch, x, y, z, vertices: positions.length / 3, body })
  }
  setImmediate(meshNearest)
}

parentPort.on('message', message => {
  number = message.number
  if (message.eye) eye = new Vec3(message.eye.x - 8, message.eye.y - 8, message.eye.z - 8)
  handlers[message.type](message)
  if (!working) setImmediate(meshNearest)
  working = true
})
