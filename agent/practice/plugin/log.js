// logs/latest.log as vanilla writes it: local time of day, rolled over at each start and at midnight.
const fs = require('fs')
const path = require('path')
const zlib = require('zlib')

const two = number => String(number).padStart(2, '0')
const day = date => `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`
const clock = date => [date.getHours(), date.getMinutes(), date.getSeconds()].map(two).join(':')

// The form of an advancement's stamp, such as 2021-02-16 07:29:06 -0800.
function stamp (date) {
  const east = -date.getTimezoneOffset()
  return `${day(date)} ${clock(date)} ${east < 0 ? '-' : '+'}${two(Math.floor(Math.abs(east) / 60))}${two(Math.abs(east) % 60)}`
}

class ServerLog {
  constructor (server) {
    this.folder = path.join(server, 'logs')
    this.file = path.join(this.folder, 'latest.log')
    this.day = day(new Date())
    fs.mkdirSync(this.folder, { recursive: true })
    if (fs.existsSync(this.file)) this.roll(day(fs.statSync(this.file).mtime))
  }

  roll (date) {
    const name = number => path.join(this.folder, `${date}-${number}.log.gz`)
    let number = 1
    while (fs.existsSync(name(number))) number++
    fs.writeFileSync(name(number), zlib.gzipSync(fs.readFileSync(this.file)))
    fs.rmSync(this.file)
  }

  write (level, text) {
    const now = new Date()
    if (day(now) !== this.day) this.roll(this.day)
    this.day = day(now)
    fs.appendFileSync(this.file, `[${clock(now)}] [Server thread/${level}]: ${text}\n`)
  }

  info (text) { this.write('INFO', text) }
  error (text) { this.write('ERROR', text) }
}

module.exports = { ServerLog, stamp }
