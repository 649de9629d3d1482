// The server folder. The vanilla-shaped files are evidence; the arena itself resumes from data/arena.json.
const fs = require('fs')
const path = require('path')
const zlib = require('zlib')
const nbt = require('prismarine-nbt')

const DATA_VERSION = 2586
const STATE = 'world/data/arena.json'
const RULES = { keepInventory: 'false', doDaylightCycle: 'true', doMobSpawning: 'false', announceAdvancements: 'true', showDeathMessages: 'true', logAdminCommands: 'true', sendCommandFeedback: 'true' }

const long = value => nbt.long([32n, 0n].map(shift => Number(BigInt.asIntN(32, BigInt(value) >> shift))))
const flag = value => nbt.byte(value ? 1 : 0)
const list = (type, value) => nbt.list({ type, value })
const uuid = text => nbt.intArray(text.replaceAll('-', '').match(/.{8}/g).map(part => parseInt(part, 16) | 0))
const packed = fields => zlib.gzipSync(nbt.writeUncompressed(nbt.comp(fields, '')))

// Until the End is visited, 1.16.5 stores both kill flags as 1.
function dragonFight (fight, [X, Y, Z]) {
  const killed = !fight || fight.over
  return nbt.comp({
    Gateways: list('int', [...Array(fight?.over ? 19 : 20).keys()]),
    DragonKilled: flag(killed),
    PreviouslyKilled: flag(killed),
    ...fight && { Dragon: uuid(fight.uuid), ExitPortalLocation: nbt.comp({ X: nbt.int(X), Y: nbt.int(Y), Z: nbt.int(Z) }) }
  })
}

function level ({ state, options, levels }) {
  const [SpawnX, SpawnY, SpawnZ] = levels.overworld.terrain.spawn.map(value => nbt.int(Math.floor(value)))
  return {
    Data: nbt.comp({
      DataVersion: nbt.int(DATA_VERSION),
      version: nbt.int(19133),
      Version: nbt.comp({ Id: nbt.int(DATA_VERSION), Name: nbt.string('1.16.5'), Snapshot: flag(false) }),
      LevelName: nbt.string('world'),
      GameType: nbt.int(0),
      Difficulty: nbt.byte(1),
      hardcore: flag(false),
      allowCommands: flag(false),
      initialized: flag(true),
      WasModded: flag(true),
      ServerBrands: list('string', ['enderproof-arena']),
      DataPacks: nbt.comp({ Enabled: list('string', ['vanilla']), Disabled: list('string', []) }),
      GameRules: nbt.comp(Object.fromEntries(Object.entries(RULES).map(([rule, value]) => [rule, nbt.string(value)]))),
      WorldGenSettings: nbt.comp({ seed: long(options.seed), bonus_chest: flag(false), generate_features: flag(true) }),
      DragonFight: dragonFight(state.fight, levels.the_end.terrain.fountain),
      Time: long(state.ticks),
      DayTime: long(state.time),
      LastPlayed: long(Date.now()),
      SpawnX,
      SpawnY,
      SpawnZ
    })
  }
}

// Window slots 5 to 8 are armour from the head down, 36 to 44 the hotbar and 45 the off hand.
const savedSlot = slot => slot === 45 ? -106 : slot >= 36 ? slot - 36 : slot < 9 ? 108 - slot : slot

function playerData (id, record) {
  const stack = (item, slot) => item && slot > 4 ? [{ Slot: nbt.byte(savedSlot(slot)), id: nbt.string(`minecraft:${item.name}`), Count: nbt.byte(item.count) }] : []
  return {
    DataVersion: nbt.int(DATA_VERSION),
    UUID: uuid(id),
    Pos: list('double', record.position),
    Dimension: nbt.string(`minecraft:${record.dimension}`),
    Health: nbt.float(record.health),
    foodLevel: nbt.int(record.food),
    playerGameType: nbt.int(0),
    previousPlayerGameType: nbt.int(-1),
    seenCredits: flag(record.seenCredits),
    abilities: nbt.comp({ invulnerable: flag(false), mayfly: flag(false), instabuild: flag(false), flying: flag(false), mayBuild: flag(true) }),
    Inventory: list('compound', record.slots.flatMap(stack))
  }
}

function properties ({ options, port, serv }) {
  const settings = {
    'level-name': 'world',
    'level-seed': options.seed,
    gamemode: 'survival',
    difficulty: 'easy',
    hardcore: false,
    'online-mode': false,
    'enable-command-block': false,
    'enable-rcon': false,
    'spawn-monsters': false,
    'server-ip': '127.0.0.1',
    'server-port': port,
    motd: serv._server.motd
  }
  return `#Minecraft server properties\n${Object.entries(settings).map(pair => `${pair.join('=')}\n`).join('')}`
}

function write (arena) {
  for (const player of arena.serv.players) player.remember()
  const players = Object.entries(arena.state.players)
  const files = {
    [STATE]: JSON.stringify(arena.state),
    'world/level.dat': packed(level(arena)),
    'server.properties': properties(arena),
    'ops.json': '[]',
    'usercache.json': JSON.stringify(players.map(([uuid, { name }]) => ({ name, uuid })))
  }
  for (const [id, record] of players) {
    files[`world/playerdata/${id}.dat`] = packed(playerData(id, record))
    files[`world/advancements/${id}.json`] = JSON.stringify({ ...record.advancements, DataVersion: DATA_VERSION }, null, 2)
    files[`world/stats/${id}.json`] = JSON.stringify({ stats: record.stats, DataVersion: DATA_VERSION })
  }
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(arena.options.folder, name)
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(`${file}.new`, content)
    fs.renameSync(`${file}.new`, file)
  }
}

function load (folder) {
  const file = path.join(folder, STATE)
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : null
}

module.exports = { write, load }
