// The only thing that turns the bot's head: within a rate and an acceleration, and with every step reported.
const DEGREE = Math.PI / 180
// Stamps and angles are rounded in the journal, so the limits are kept with a little to spare.
const MARGIN = 0.95
const STEP_MS = { least: 20, most: 50 }

const wrap = angle => Math.atan2(Math.sin(angle), Math.cos(angle))
const round = (value, digits) => Number(value.toFixed(digits))

function capped ([x, y], limit) {
  const scale = Math.min(1, limit / Math.hypot(x, y))
  return [x * scale, y * scale]
}

class Camera {
  constructor (bot, { rate, acceleration }, report) {
    Object.assign(this, { bot, report, rate: rate * DEGREE * MARGIN, acceleration: acceleration * DEGREE * MARGIN })
    Object.assign(this, { wanted: null, velocity: [0, 0], last: performance.now() })
    // Mineflayer smooths the view that it sends. This one is smooth already, so the server gets it unchanged.
    bot.physics.yawSpeed = bot.physics.pitchSpeed = 100
    bot.look = async (yaw, pitch) => {
      const wanted = this.wanted = () => [yaw, pitch]
      while (this.wanted === wanted && this.error() > 10 * DEGREE) await bot.waitForTicks(1)
    }
    const step = () => this.step()
    bot.prependListener('physicsTick', step)
    this.stop = () => bot.off('physicsTick', step)
  }

  // `point` gives what to look at, anew each tick. With null the view comes to rest.
  watch (point) {
    this.wanted = point && (() => {
      const way = point().minus(this.bot.entity.position.offset(0, this.bot.entity.eyeHeight, 0))
      const level = Math.hypot(way.x, way.z)
      return [level < 0.05 ? this.bot.entity.yaw : Math.atan2(-way.x, -way.z), Math.atan2(way.y, level)]
    })
  }

  remaining () {
    if (!this.wanted) return [0, 0]
    const [yaw, pitch] = this.wanted()
    return [wrap(yaw - this.bot.entity.yaw), pitch - this.bot.entity.pitch]
  }

  error () { return Math.hypot(...this.remaining()) }

  step () {
    const now = performance.now()
    const ms = Math.min(STEP_MS.most, Math.floor(now - this.last))
    if (ms < STEP_MS.least) return
    this.last = now
    const seconds = ms / 1000
    const way = this.remaining()
    const angle = Math.hypot(...way)
    // The fastest speed from which whole steps of braking still end on the target.
    const brake = this.acceleration * seconds
    const speed = angle < 0.3 * DEGREE ? 0 : Math.min(this.rate, angle / seconds, Math.sqrt(brake * brake / 4 + 2 * this.acceleration * angle) - brake / 2)
    const change = capped(way.map((part, axis) => (speed && part / angle * speed) - this.velocity[axis]), brake)
    this.velocity = this.velocity.map((part, axis) => part + change[axis])
    const { entity } = this.bot
    const pitch = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, entity.pitch + this.velocity[1] * seconds))
    const turned = Math.hypot(this.velocity[0] * seconds, pitch - entity.pitch)
    if (turned < 1e-6) return
    Object.assign(entity, { yaw: wrap(entity.yaw + this.velocity[0] * seconds), pitch })
    this.report('turn', { degrees: round(turned / DEGREE, 2), dt_ms: ms, yaw: round(entity.yaw, 4), pitch: round(pitch, 4) })
  }
}

module.exports = { Camera, wrap }
