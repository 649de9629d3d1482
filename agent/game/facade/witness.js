// Reports what happens to a bot whatever it is doing, as the journal's events.
const { rounded, inventory, dragon } = require('./senses')

const SAMPLE_MS = 100
const FULL_SAMPLE_EVERY = 10
const HEARTBEAT_MS = 5000
const ARRIVALS = { 'overworld>the_nether': 'enter_nether', 'the_nether>overworld': 'leave_nether', 'overworld>the_end': 'enter_end' }

function witness (bot, report) {
  const place = () => ({ position: rounded(bot.entity.position), dimension: bot.game.dimension })
  let { dimension, gameMode } = bot.game
  let samples = 0
  let [dead, won, killed, vitals] = []

  // Between the respawn packet and the next position, the dimension is new and the position old.
  bot.on('respawn', () => { bot.travelling = true })
  bot.on('forcedMove', () => {
    const milestone = !dead && ARRIVALS[`${dimension}>${bot.game.dimension}`]
    if (milestone) report('milestone', { name: milestone, position: place().position })
    if (bot.travelling && (dead || won)) report('respawn', place())
    if (bot.travelling) dead = won = bot.travelling = false
    dimension = bot.game.dimension
  })

  bot.on('death', () => {
    dead = true
    report('death', { ...place(), inventory: inventory(bot) })
  })

  bot.on('game', () => {
    if (bot.game.gameMode !== gameMode) report('game_mode', { mode: gameMode = bot.game.gameMode })
  })

  bot.on('message', (message, position) => {
    if (position === 'game_info') return
    const [, speaker, text] = message.toString().match(/^<(\w+)> (.*)$/s) ?? []
    report('chat', speaker ? { speaker, text, channel: 'chat' } : { speaker: 'server', text: message.toString(), channel: 'server' })
  })

  bot.on('entityUpdate', entity => {
    if (entity.name !== 'ender_dragon') return
    const { health, phase } = dragon(bot)
    if (vitals === `${health} ${phase}`) return
    vitals = `${health} ${phase}`
    report('dragon', { health, phase, position: rounded(entity.position) })
    if (health > 0 || killed) return
    killed = true
    report('dragon_killed', { health, phase })
  })

  // After the win packet Mineflayer asks to respawn with a field name that the protocol lacks.
  const write = bot._client.write.bind(bot._client)
  bot._client.write = (name, fields) => write(name, name === 'client_command' && 'action' in fields ? { actionId: 0 } : fields)
  bot._client.prependListener('game_state_change', ({ reason, gameMode: credits }) => {
    if (reason !== 4 && reason !== 'win_game') return
    won = true
    report('game_won', { reason })
    if (!credits) write('client_command', { actionId: 0 })
  })

  const timers = [
    setInterval(() => {
      if (bot.travelling) return
      // While a screen is open, items are in slots that the inventory does not show.
      const full = samples++ % FULL_SAMPLE_EVERY === 0 && { health: bot.health, food: bot.food, inventory: bot.sorting ? undefined : inventory(bot) }
      report('sample', { ...place(), ...full })
    }, SAMPLE_MS),
    setInterval(() => report('heartbeat', {}), HEARTBEAT_MS)
  ]
  return () => timers.forEach(clearInterval)
}

module.exports = { witness }
