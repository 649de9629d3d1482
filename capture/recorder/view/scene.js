// Follows a bot for one page: the terrain around it as meshes, and its pose on every tick.
'use strict'
const path = require('path')
const { Worker } = require('worker_threads')

const REACH_CHUNKS = 3
const ENTITY_REACH = 160
const TICK_MS = 50

const dimensionOf = bot => bot.game.dimension.replace('minecraft:', '')

class Scene {
  constructor (bot, version, send) {
    Object.assign(this, { bot, send, columns: new Map(), left: new WeakSet(), epoch: 0, posedAt: 0, settled: false, sent: 0, quietTicks: 0 })
    // Meshing a section takes milliseconds, which the bot's own thread cannot spare.
    this.mesher = new Worker(path.join(__dirname, 'mesher.js'), { workerData: { version, game: bot.version } })
    this.mesher.on('message', message => this.meshed(message))
    this.mesher.on('error', error => send({ type: 'failed', reason: error.message }))
    this.listeners = [
      [bot, 'physicsTick', () => setImmediate(() => this.pose())],
      // Mineflayer keeps the entities of a dimension that the bot has left.
      [bot._client, 'respawn', () => this.dimension !== dimensionOf(bot) && Object.values(bot.entities).forEach(e => this.left.add(e))],
      [bot, 'entitySpawn', entity => this.left.delete(entity)],
      [bot, 'chunkColumnLoad', corner => this.columns.delete(`${corner.x},${corner.z}`)],
      [bot, 'blockUpdate', (_, block) => this.changed(block)],
      [bot._client, 'explosion', ({ x, y, z, center }) => send({ type: 'blast', at: center ?? { x, y, z } })]
    ]
    for (const [emitter, event, listener] of this.listeners) emitter.on(event, listener)
    // Physics rests while the bot is dead or its chunk is loading.
    this.timer = setInterval(() => Date.now() - this.posedAt > 1.5 * TICK_MS && this.pose(), TICK_MS / 2)
  }

  close () {
    this.closed = true
    clearInterval(this.timer)
    for (const [emitter, event, listener] of this.listeners) emitter.off(event, listener)
    this.mesher.terminate()
  }

  pose () {
    const { bot } = this
    if (this.closed || !bot.entity?.position || !bot.game?.dimension) return
    this.posedAt = Date.now()
    this.follow()
    const { position, yaw, pitch, eyeHeight = 1.62 } = bot.entity
    // Players can stand in one another, and such a player would fill the picture.
    const inSight = (e, distance = e.position.distanceTo(position)) => distance < ENTITY_REACH && (e.type !== 'player' || distance > 0.7)
    const near = Object.values(bot.entities).filter(e => e !== bot.entity && !this.left.has(e) && inSight(e))
    this.send({
      type: 'pose',
      when: this.posedAt / 1000,
      ready: this.settled && this.quietTicks > 5,
      view: { eye: position.offset(0, eyeHeight, 0), yaw, pitch, dimension: this.dimension, entities: near.map(e => this.describe(e)) }
    })
  }

  describe ({ id, name, position, yaw, width, height, metadata }) {
    // Health is the second field of a living entity, and 1.17 put one more field before those.
    const health = name === 'ender_dragon' ? metadata[this.bot.registry.version['>=']('1.17') ? 9 : 8] : undefined
    return { id, name, position, yaw, width, height, health }
  }

  // Keeps the mesher's columns equal to those within reach, nearest first and a few a tick.
  follow () {
    const { bot, columns } = this
    const dimension = dimensionOf(bot)
    if (dimension !== this.dimension) {
      this.dimension = dimension
      columns.clear()
      this.post({ type: 'clear', epoch: ++this.epoch })
      this.send({ type: 'clear' })
    }
    const [cx, cz] = [bot.entity.position.x, bot.entity.position.z].map(value => Math.floor(value / 16))
    const distance = ({ x, z }) => Math.hypot(x / 16 - cx, z / 16 - cz)
    for (const [key, corner] of columns) {
      if (distance(corner) < REACH_CHUNKS + 2) continue
      columns.delete(key)
      this.post({ type: 'unload', ...corner })
    }
    const wanted = []
    for (let x = (cx - REACH_CHUNKS) * 16; x <= (cx + REACH_CHUNKS) * 16; x += 16) {
      for (let z = (cz - REACH_CHUNKS) * 16; z <= (cz + REACH_CHUNKS) * 16; z += 16) {
        if (!columns.has(`${x},${z}`) && distance({ x, z }) < REACH_CHUNKS + 0.7 && bot.world.getColumn(x / 16, z / 16)) wanted.push({ x, z })
      }
    }
    this.quietTicks = wanted.length || !columns.size ? 0 : this.quietTicks + 1
    for (const corner of wanted.sort((a, b) => distance(a) - distance(b)).slice(0, 6)) {
      columns.set(`${corner.x},${corner.z}`, corner)
      const json = bot.world.getColumn(corner.x / 16, corner.z / 16).toJson()
      this.post({ type: 'column', ...corner, json, eye: bot.entity.position })
    }
  }

  changed ({ position, stateId }) {
    this.post({ type: 'block', position, stateId, eye: this.bot.entity.position })
  }

  post (message) {
    this.settled = false
    this.mesher.postMessage({ ...message, number: ++this.sent })
  }

  meshed ({ epoch, body, ...header }) {
    if (header.type === 'idle') this.settled = header.number === this.sent
    else if (epoch === this.epoch) this.send(header, body)
  }
}

module.exports = { Scene }
