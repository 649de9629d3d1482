// The facade: all that Python calls. `exchange` takes requests and returns what happened since the last call,
// so no call across the bridge ever waits for the game.
const { Body } = require('./body')
const senses = require('./senses')

const bodies = new Map()
const views = []
let outbox = []

const METHODS = {
  // Resolves to the address of the bot's view, if one was asked for.
  async join (actor, { view, ...options }) {
    const report = (type, keys) => outbox.push({ event: type, actor, when: Date.now() / 1000, keys })
    const body = new Body(options, report)
    bodies.set(actor, body)
    const [shown] = await Promise.all([view && require(view.module).serve(body.bot, { source: view.source }), body.joined])
    if (shown) views.push(shown)
    return shown?.address
  },
  ask: (actor, { question, args }) => senses[question](bodies.get(actor).bot, args),
  act: (actor, { action, args, seconds }) => bodies.get(actor).act(action, args, seconds),
  cancel: actor => bodies.get(actor).cancel('Cancelled'),
  async leave () {
    await Promise.all([...bodies.values()].map(body => body.leave()))
    await Promise.all(views.map(view => view.close()))
  }
}

function exchange (requests) {
  for (const { id, method, actor, args } of JSON.parse(requests)) {
    const reply = value => outbox.push({ id, value })
    const fail = error => outbox.push({ id, error: error.message })
    try {
      const value = METHODS[method](actor, args)
      if (value instanceof Promise) value.then(reply, fail)
      else reply(value)
    } catch (error) {
      fail(error)
    }
  }
  const messages = JSON.stringify(outbox)
  outbox = []
  return messages
}

// An uncaught error would end Node, and Python would see only silence.
process.on('uncaughtException', error => {
  for (const body of bodies.values()) body.report('error', { error: String(error?.message ?? error) })
})
// Ctrl-C reaches the whole process group. Python closes the run in order, and Node ends with its input.
process.on('SIGINT', () => {})
process.stdin.on('end', () => process.exit())
// Libraries print packets that they cannot parse, and standard output is the command's.
console.log = console.warn = () => {}

module.exports = { exchange }
