// One bot: its connection, and the one action that may control it at a time.
const { once } = require('events')
const { setTimeout: sleep } = require('timers/promises')
const mineflayer = require('mineflayer')
const { pathfinder } = require('mineflayer-pathfinder')
const { Camera } = require('./camera')
const { witness } = require('./witness')

const ACTIONS = { ...require('./actions/moving'), ...require('./actions/blocks'), ...require('./actions/items'), ...require('./actions/fighting') }
const JOIN_SECONDS = 60
const UNWIND_MS = 6000

// What an action works with. Every wait goes through it, so that a cancelled action stops at its next one.
class Job {
  constructor ({ bot, camera, report }, signal) {
    Object.assign(this, { bot, camera, report, signal })
  }

  // Physics stands still while a dimension loads, so a tick has a time limit.
  async tick () {
    await new Promise(resolve => {
      const done = () => {
        clearTimeout(timer)
        this.bot.off('physicsTick', done)
        resolve()
      }
      const timer = setTimeout(done, 200)
      this.bot.on('physicsTick', done)
    })
    this.signal.throwIfAborted()
  }

  // Returns the first truthy value of `test`, or false after `seconds`.
  async until (test, seconds = Infinity) {
    const deadline = performance.now() + seconds * 1000
    for (;;) {
      this.signal.throwIfAborted()
      const value = test()
      if (value) return value
      if (performance.now() > deadline) return false
      await this.tick()
    }
  }

  async screen (kind, work) {
    this.signal.throwIfAborted()
    this.report('screen', { kind, state: 'open' })
    this.bot.sorting = true
    try {
      return await work()
    } finally {
      if (this.bot.currentWindow) await this.bot.closeWindow(this.bot.currentWindow)
      this.bot.sorting = false
      this.report('screen', { kind, state: 'close' })
    }
  }
}

class Body {
  constructor ({ host, port, username, version, camera }, report) {
    const bot = mineflayer.createBot({ host, port, username, version, auth: 'offline', hideErrors: true, logErrors: false, checkTimeoutInterval: 60000, viewDistance: 'short' })
    Object.assign(this, { bot, report })
    bot.loadPlugin(pathfinder)
    let reason
    bot.on('kicked', message => { reason = `Kicked: ${require('prismarine-chat')(bot.registry).fromNotch(message)}` })
    bot.on('error', error => { reason ??= error.message })
    bot.on('death', () => this.cancel('Died'))
    this.ended = new Promise(resolve => bot.on('end', why => resolve(reason ?? `Connection closed (${why})`)))
    this.joined = this.join(camera)
  }

  async join (limits) {
    const { bot } = this
    const lost = this.ended.then(reason => { throw new Error(reason) })
    const late = sleep(JOIN_SECONDS * 1000, null, { ref: false }).then(() => { throw new Error(`No world came within ${JOIN_SECONDS} s`) })
    await Promise.race([Promise.all([once(bot, 'spawn'), once(bot, 'forcedMove')]).then(() => once(bot, 'physicsTick')), lost, late])
    this.camera = new Camera(bot, limits, this.report)
    this.stopWitness = witness(bot, this.report)
    this.ended.then(reason => {
      this.stopWitness()
      if (!this.leaving) this.report('disconnected', { reason })
      this.cancel(reason)
    })
  }

  async act (name, args, seconds) {
    if (!Object.hasOwn(ACTIONS, name)) return { ok: false, outcome: `No action is called ${name}` }
    while (this.running) await this.cancel('Replaced by another action')
    this.controller = new AbortController()
    this.running = this.run(ACTIONS[name], args, seconds, this.controller)
    return this.running
  }

  async run (action, args, seconds, controller) {
    const { signal } = controller
    const timer = setTimeout(() => controller.abort(new Error(`Timed out after ${seconds} s`)), seconds * 1000)
    const abandoned = once(signal, 'abort').then(() => {
      this.release()
      return sleep(UNWIND_MS, null, { ref: false })
    }).then(() => signal.throwIfAborted())
    try {
      return { ok: true, outcome: await Promise.race([Promise.resolve().then(() => action(new Job(this, signal), args)), abandoned]) }
    } catch (error) {
      return { ok: false, outcome: (signal.reason ?? error).message }
    } finally {
      clearTimeout(timer)
      this.release()
      this.running = null
    }
  }

  release () {
    this.bot.stopDigging()
    this.bot.clearControlStates()
    this.camera.watch(null)
  }

  async cancel (reason) {
    this.controller?.abort(new Error(reason))
    await this.running
  }

  async leave () {
    this.leaving = true
    await this.cancel('The run stopped')
    this.stopWitness?.()
    this.camera?.stop()
    this.bot.end()
    await Promise.race([this.ended, sleep(2000)])
  }
}

module.exports = { Body }
