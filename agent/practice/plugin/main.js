// The arena's process: flying-squid with our rules. It saves and exits when its standard input closes.
const { createMCServer } = require('flying-squid')
const { Level } = require('./level')
const { ServerLog } = require('./log')
const save = require('./save')

const VERSION = '1.16.5'
const AUTOSAVE_TICKS = 100
// In this order: later rules use what earlier ones add to the arena and to each player.
const RULES = ['progress', 'drops', 'windows', 'furnaces', 'building', 'beds', 'chunks', 'portals', 'health', 'fight', 'players']

const options = JSON.parse(process.argv[2])
const log = new ServerLog(options.folder)
log.info(`Starting minecraft server version ${VERSION}`)
log.info('Loading properties')
log.info('Default game type: SURVIVAL')

const serv = createMCServer({
  version: VERSION,
  host: '127.0.0.1',
  port: options.port,
  motd: `enderproof practice arena, seed ${options.seed}`,
  'online-mode': false,
  'max-players': 20,
  'max-entities': 10000,
  'view-distance': 4,
  gameMode: 0,
  difficulty: 1,
  kickTimeout: 60000,
  generation: { name: 'empty', options: { seed: 1 } },
  plugins: {},
  'player-list-text': { header: { text: 'enderproof' }, footer: { text: 'practice arena' } },
  noConsoleOutput: true,
  // With a debug function flying-squid leaves uncaught errors to us.
  debug: () => {}
})
serv.handleCommand = () => {}

// Everything in `state` outlives a restart.
const state = save.load(options.folder) ?? { ticks: 0, time: options.time, edits: {}, containers: {}, portals: [], players: {}, fight: null }
const arena = { serv, registry: serv.registry, options, log, state, levels: {}, save: () => save.write(arena) }
for (const name of ['overworld', 'the_nether', 'the_end']) {
  arena.levels[name] = new Level(arena, name, require(`./worlds/${name}`)(options))
}
serv.overworld = arena.levels.overworld
serv.time = state.time
for (const rule of RULES) require(`./rules/${rule}`)(arena)

serv.on('tick', () => {
  state.time = serv.time
  if (++state.ticks % AUTOSAVE_TICKS === 0) arena.save()
})
serv.on('error', fail)
serv.on('clientError', (_, error) => log.error(`A connection failed: ${error.message}`))
serv.on('listening', port => {
  arena.port = port
  log.info(`Starting Minecraft server on 127.0.0.1:${port}`)
  log.info('Preparing level "world"')
  arena.save()
})
serv.on('ready', () => {
  log.info(`Done (${process.uptime().toFixed(3)}s)! For help, type "help"`)
  process.stdout.write(`\nlistening ${arena.port}\n`)
})

let stopping = false
function stop (code) {
  if (stopping) return
  stopping = true
  serv.stopTickInterval()
  log.info('Stopping server')
  log.info('Saving players')
  for (const player of [...serv.players]) {
    player.leave('Server closed')
    player._client.end('Server closed')
  }
  log.info('Saving worlds')
  arena.save()
  // Time for the players to get the reason. A plain exit would run flying-squid's own shutdown.
  setTimeout(() => process.reallyExit(code), 200)
}

function fail (error) {
  process.stdout.write(`\nfailed ${error.message}\n`)
  log.error(`Encountered an unexpected exception\n${error.stack}`)
  if (!arena.port || stopping) process.reallyExit(1)
  stop(1)
}

process.stdout.on('error', () => {})
process.stdin.on('end', () => stop(0))
process.on('SIGTERM', () => stop(0))
process.on('uncaughtException', fail)
