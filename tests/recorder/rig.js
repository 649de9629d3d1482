// A bare game server, a bot on it and the bot's view. Each input line is a JSON command, answered by one line.
const { once } = require('events')
const readline = require('readline')
const { setTimeout: sleep } = require('timers/promises')
const { createClient, createServer } = require('minecraft-protocol')
const { createBot } = require('mineflayer')
const { Vec3 } = require('vec3')

const [viewModule, source] = process.argv.slice(2)
const version = '1.16.5'
const registry = require('minecraft-data')(version)
const Chunk = require('prismarine-chunk')(version)
const GROUND = { overworld: 'grass_block', the_nether: 'netherrack', the_end: 'end_stone' }
const PROPS = ['chest', 'red_bed', 'oak_stairs', 'end_portal', 'nether_portal', 'oak_leaves']
const heard = []
let game, bot, watcher

function sendWorld (dimension) {
  for (let x = -2; x < 2; x++) {
    for (let z = -2; z < 2; z++) {
      const chunk = new Chunk()
      const put = (i, y, j, name) => chunk.setBlockStateId(new Vec3(i, y, j), registry.blocksByName[name].defaultState)
      for (let i = 0; i < 256; i++) put(i & 15, 4, i >> 4, GROUND[dimension])
      if (x === -1 && z === -1) PROPS.forEach((name, i) => put(3 + 2 * i, 5, 10, name))
      const heightmaps = { type: 'compound', name: '', value: {} }
      game.write('map_chunk', { x, z, groundUp: true, bitMap: chunk.getMask(), heightmaps, biomes: Array(1024).fill(1), chunkData: chunk.dump(), blockEntities: [] })
    }
  }
  game.write('position', { x: -7.5, y: 5, z: 0.5, yaw: 180, pitch: 0, flags: 0, teleportId: 1 })
  game.write('update_health', { health: 20, food: 20, foodSaturation: 5 })
}

const commands = {
  async travel (dimension) {
    game.write('respawn', { ...registry.loginPacket, worldName: `minecraft:${dimension}`, gamemode: 0, previousGamemode: 0, copyMetadata: false })
    sendWorld(dimension)
    await once(bot, 'forcedMove')
  },
  summon (name, entityId, x, y, z, yaw = 0) {
    const motion = { velocity: { x: 0, y: 0, z: 0 }, yaw, pitch: 0, headPitch: 0 }
    game.write('spawn_entity_living', { entityId, entityUUID: '00000000-0000-0000-0000-000000000001', type: registry.entitiesByName[name].id, x, y, z, ...motion })
    game.write('entity_metadata', { entityId, metadata: [{ key: 8, type: 2, value: 120 }] })
  },
  send: (name, packet) => game.write(name, packet),
  async look (yaw, pitch) {
    await once(bot, 'physicsTick')
    Object.assign(bot.entity, { yaw, pitch })
    return Date.now() / 1000
  },
  heard: () => heard,
  quit: () => bot.quit(),
  // A second client joins the mirror, and keeps what it is sent.
  async watch (port) {
    watcher = createClient({ host: '127.0.0.1', port, version, username: 'watcher' })
    watcher.seen = []
    watcher.on('packet', ({ chunkData, dimensionCodec, dimension, ...packet }, { name, state }) => state === 'play' && watcher.seen.push({ name, ...packet }))
    watcher.on('error', () => {})
    await once(watcher, 'position')
  },
  meddle: (name, packet) => watcher.write(name, packet),
  async seen () {
    await sleep(300)
    return watcher.seen.splice(0)
  }
}

async function main () {
  const server = createServer({ host: '127.0.0.1', port: 0, version, 'online-mode': false })
  server.on('playerJoin', client => {
    game = client
    client.on('packet', (packet, { name }) => heard.push({ name, ...packet }))
    client.write('login', { ...registry.loginPacket, entityId: 1, gameMode: 0 })
    sendWorld('overworld')
  })
  await once(server, 'listening')
  bot = createBot({ host: '127.0.0.1', port: server.socketServer.address().port, version, username: 'bot' })
  const [view] = await Promise.all([require(viewModule).serve(bot, { source }), once(bot, 'spawn')])
  const answer = value => console.log(JSON.stringify(value ?? null, (_, item) => typeof item === 'bigint' ? String(item) : item))
  answer(view.address)
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const [name, ...args] = JSON.parse(line)
    answer(await commands[name](...args))
  }
  process.exit()
}

main()
