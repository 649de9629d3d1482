// Runs one program. The program lives in a context of its own, and only strings pass in or out, so it
// holds no object from which `process`, `require` or `fetch` could be reached.
'use strict'
const { readFileSync, writeSync } = require('fs')
const path = require('path')
const readline = require('readline')
const vm = require('vm')

const SAVING_MS = 500

// With `afterEvaluate`, the time limit of an evaluation also covers the promise jobs that it starts.
const context = vm.createContext(Object.create(null), { microtaskMode: 'afterEvaluate', codeGeneration: { strings: false, wasm: false } })
const evaluate = (code, timeout, filename = 'sandbox') => vm.runInContext(code, context, { timeout: Math.max(1, Math.ceil(timeout)), filename, displayErrors: false })
let deadline

function send (method, timeout) {
  const text = evaluate(`__sandbox.${method}()`, timeout)
  if (typeof text !== 'string') process.exit(1)
  const bytes = Buffer.from(text)
  for (let at = 0; at < bytes.length;) {
    try {
      at += writeSync(1, bytes, at)
    } catch (error) {
      if (error.code !== 'EAGAIN') throw error
    }
  }
}

function run (code, filename) {
  try {
    evaluate(code, deadline - Date.now(), filename)
  } catch (error) {
    if (Date.now() < deadline) evaluate(`__sandbox.fail(${JSON.stringify(String(error))})`, SAVING_MS)
    else timeUp()
  }
  send('messages', SAVING_MS)
}

function timeUp () {
  send('timeUp', SAVING_MS)
  process.exit()
}

function begin ({ code, helpers, seconds, ...given }) {
  deadline = Date.now() + seconds * 1000
  setTimeout(timeUp, seconds * 1000)
  // A promise that Node itself settles, such as a refused `import()`, waits for the next evaluation.
  setInterval(() => run(''), 200)
  evaluate(readFileSync(path.join(__dirname, 'globals.js'), 'utf8'), 10000)
  run(`__sandbox.prepare(${JSON.stringify(JSON.stringify(given))})`)
  for (const [name, source] of Object.entries(helpers)) {
    // A function written as a method, `name () {}`, parses only inside an object.
    const forms = [`(${source}\n)`, `Object.values({ ${source}\n})[0]`]
    const form = forms.find(form => { try { return new vm.Script(form) } catch { return false } })
    if (form) run(`helpers[${JSON.stringify(name)}] = ${form}`, `helpers.${name}`)
  }
  run(`__sandbox.run(async () => { ${code}\n})`, 'program')
}

process.on('unhandledRejection', () => {})
readline.createInterface({ input: process.stdin })
  .on('line', line => deadline ? run(`__sandbox.answer(${JSON.stringify(line)})`) : begin(JSON.parse(line)))
  .on('close', () => process.exit())
