// A game server on loopback that shows its clients what the bot sees. It has no handler for anything that
// they send, so nothing of theirs can reach the game.
'use strict'
const { once } = require('events')
const { createServer } = require('minecraft-protocol')
const { Replay } = require('./replay')

const VERSION = '1.16.5'
const PROTOCOL = 754
const POSE_MS = 20
// These belong to the bot's own connection, or would make the client fetch something or leave the bot's eyes.
const PRIVATE = new Set([
  'keep_alive', 'kick_disconnect', 'position', 'abilities', 'transaction', 'resource_pack_send', 'custom_payload', 'camera', 'face_player'
])
// Flying at no speed keeps the client's own gravity and keys from moving the picture between poses.
const HOVER = { flags: 0x06, flyingSpeed: 0, walkingSpeed: 0.1 }
const degrees = radians => radians * 180 / Math.PI

async function serveMirror (bot, port) {
  if (bot._client.state === 'play') throw new Error('The mirror must be served before the bot logs in')
  const replay = new Replay(bot)
  const watchers = new Set()
  const tell = (name, packet) => watchers.forEach(client => client.write(name, packet))
  const Item = require('prismarine-item')(VERSION)
  let inventory

  bot._client.on('packet', (packet, { name, state }, bytes) => {
    if (state !== 'play' || PRIVATE.has(name)) return
    replay.add(name, packet, bytes)
    watchers.forEach(client => client.writeRaw(bytes))
    if (name === 'respawn' || name === 'login') tell('abilities', HOVER)
  })
  bot.on('windowClose', window => tell('close_window', { windowId: window?.id ?? 0 }))
  bot.on('physicsTick', () => {
    if (!watchers.size) return
    if (bot.targetDigBlock) tell('animation', { entityId: bot.entity.id, animation: 0 })
    // The server does not echo the bot's own clicks or its choice of slot.
    const window = bot.currentWindow ?? bot.inventory
    const contents = { windowId: window.id, items: window.slots.map(item => Item.toNotch(item)) }
    const now = JSON.stringify([contents, bot.quickBarSlot])
    if (now === inventory) return
    inventory = now
    tell('window_items', contents)
    tell('held_item_slot', { slot: bot.quickBarSlot ?? 0 })
  })

  const server = createServer({ host: '127.0.0.1', port, version: VERSION, 'online-mode': false, motd: 'enderproof mirror', hideErrors: true })
  server.on('playerJoin', client => {
    if (bot.protocolVersion !== PROTOCOL) return client.end(`The mirror shows Minecraft ${VERSION} only`)
    client.on('error', () => client.socket.destroy())
    client.on('end', () => watchers.delete(client))
    replay.play(client)
    if (bot.entity?.id !== undefined) client.write('abilities', HOVER)
    inventory = undefined
    watchers.add(client)
  })
  await once(server, 'listening')

  const timer = setInterval(() => {
    if (!watchers.size || bot.entity?.id === undefined) return
    const { position: { x, y, z }, yaw, pitch } = bot.entity
    tell('position', { x, y, z, yaw: 180 - degrees(yaw), pitch: -degrees(pitch), flags: 0, teleportId: 0 })
  }, POSE_MS)
  const address = `127.0.0.1:${server.socketServer.address().port}`
  const close = () => {
    clearInterval(timer)
    bot.off('end', close)
    server.close()
  }
  bot.once('end', close)
  return { address, close }
}

module.exports = { serveMirror }
