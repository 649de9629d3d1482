// The dragon's flight, one tick at a time. It circles, strafes, lands across the fountain from its target and leaves again.
const { Vec3 } = require('vec3')

const PHASE = { holding: 0, strafing: 1, approaching: 2, landing: 3, takingOff: 4, scanning: 6, dying: 9 }
const NECK = 6.5
const CIRCLE = { radius: 22, height: 13 }
const SPEED = 0.65
const TURN = 0.11
const HOVER_TICKS = 400
// It counts as perched from this far, so that no blast reaches it sooner.
const SETTLING = 7
const VISIT = { ticks: 300, damage: 100 }

class Dragon {
  // `hovers`: once wounded it stays in the air above the fountain, so that the last blow finds it flying.
  constructor (fountain, health, hovers) {
    Object.assign(this, { centre: fountain.offset(0.5, 0, 0.5), health, hovers, heading: 0, strafed: false })
    // As in vanilla, the flight does not follow from the seed.
    const bearing = Math.random() * 2 * Math.PI
    Object.assign(this, { circling: Math.random() < 0.5 ? 1 : -1, patience: 220 + Math.random() * 80 })
    this.position = this.centre.offset(CIRCLE.radius * Math.cos(bearing), CIRCLE.height, CIRCLE.radius * Math.sin(bearing))
    this.enter('holding')
  }

  enter (phase) { Object.assign(this, { phase, ticks: 0 }) }
  forward () { return new Vec3(Math.sin(this.heading), 0, Math.cos(this.heading)) }
  head () { return this.position.plus(this.forward().scaled(NECK)) }

  face (point) {
    const turn = Math.atan2(point.x - this.position.x, point.z - this.position.z) - this.heading
    this.heading += Math.max(-TURN, Math.min(TURN, Math.atan2(Math.sin(turn), Math.cos(turn))))
  }

  // Returns whether it has arrived.
  glide (point, speed) {
    const way = point.minus(this.position)
    this.position = way.norm() <= speed ? point : this.position.plus(way.normalize().scaled(speed))
    return this.position.equals(point)
  }

  fly (point) {
    this.face(point)
    return this.glide(point, SPEED)
  }

  // Returns the place where a fireball bursts, if one does.
  tick (target) {
    this.ticks++
    return this[this.phase](target)
  }

  holding (target) {
    const angle = Math.atan2(this.position.z - this.centre.z, this.position.x - this.centre.x) + 0.3 * this.circling
    this.fly(this.centre.offset(CIRCLE.radius * Math.cos(angle), CIRCLE.height + 2 * Math.sin(angle * 2), CIRCLE.radius * Math.sin(angle)))
    if (!target || target.distanceTo(this.centre) > 40) return
    if (!this.strafed && this.ticks > this.patience) return this.enter('strafing')
    // Not quite opposite, where the pillar would hide it.
    const bearing = Math.atan2(this.centre.z - target.z, this.centre.x - target.x) + 0.8 * this.circling
    const away = new Vec3(Math.cos(bearing), 0, Math.sin(bearing))
    if (!this.strafed || this.ticks < 40 || this.position.minus(this.centre).dot(away) < 0) return
    this.perch = this.centre.plus(away.scaled(NECK + 2.5)).offset(0, 3, 0)
    this.gate = this.perch.plus(away.scaled(8)).offset(0, 8, 0)
    this.visitDamage = 0
    this.enter('approaching')
  }

  strafing (target) {
    if (target) this.fly(target.offset(0, 9, 0))
    if (this.ticks < 25) return
    this.strafed = true
    this.enter('holding')
    return target
  }

  approaching () {
    if (this.fly(this.gate)) this.enter('landing')
  }

  landing () {
    this.face(this.centre)
    const airborne = this.hovers && this.health <= 100 && this.ticks < HOVER_TICKS
    this.glide(this.perch.offset(0, airborne ? 1 + Math.sin(this.ticks / 5) / 2 : 0, 0), 0.17)
    if (!airborne && this.position.distanceTo(this.perch) < SETTLING) this.enter('scanning')
  }

  scanning () {
    this.face(this.centre)
    this.glide(this.perch, 0.13)
    if (this.ticks > VISIT.ticks) this.enter('takingOff')
  }

  takingOff () {
    if (this.fly(this.gate)) this.enter('holding')
  }

  dying () {
    if (this.glide(this.centre.offset(0, 8, 0), 0.3)) this.health = 0
  }

  // As in vanilla, a lethal blow in flight leaves one point of health and phase 9; on the perch it leaves none, and no phase 9.
  hit (damage) {
    if (damage <= 0 || this.health === 0 || this.phase === 'dying') return false
    const perched = this.phase === 'scanning'
    this.health = Math.max(0, this.health - damage)
    this.visitDamage += damage
    if (this.health > 0) {
      this.position = this.position.offset(0, damage / 8, 0)
      if (this.visitDamage >= VISIT.damage && (perched || this.phase === 'landing')) this.enter('takingOff')
    } else if (!perched) {
      this.health = 1
      this.enter('dying')
    }
    return true
  }
}

module.exports = { Dragon, PHASE }
