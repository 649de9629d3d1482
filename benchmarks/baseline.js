// How existing verifiers read a journal: the whole file at once, every line parsed, and a hash.
const { createHash } = require('node:crypto')
const { readFileSync } = require('node:fs')

const bytes = readFileSync(process.argv[2])
const events = bytes.toString().trim().split('\n').map(line => JSON.parse(line))
console.log(events.length, createHash('sha256').update(bytes).digest('hex'))
