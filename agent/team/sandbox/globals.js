// What a program finds in its context. It may tamper with all of this, so Python trusts no message from here.
'use strict'
globalThis.helpers = {}
globalThis.state = {}
globalThis.require = name => { throw new Error(`Refused: a program cannot load ${name} or any other module`) }

// These hold memory outside the heap, whose size is limited.
for (const name of Object.getOwnPropertyNames(globalThis)) {
  if (/^(\w+Array|\w*ArrayBuffer|DataView|WebAssembly|Atomics)$/.test(name)) delete globalThis[name]
}

Object.defineProperty(globalThis, '__sandbox', {
  value: (() => {
    const TEXT_LIMIT = 4000
    const outbox = []
    const waiting = []
    let output = ''

    const post = message => outbox.push(JSON.stringify(message) + '\n')
    const shown = value => typeof value === 'object' && !(value instanceof Error) ? JSON.stringify(value) : String(value)
    const print = (...values) => { output = (output + values.map(shown).join(' ') + '\n').slice(-TEXT_LIMIT) }
    const call = name => (...args) => new Promise((resolve, reject) => {
      post({ call: name, args })
      waiting.push({ resolve, reject })
    })

    function end (outcome) {
      const functions = Object.entries(helpers).filter(([, helper]) => typeof helper === 'function')
      const kept = { helpers: Object.fromEntries(functions.map(([name, helper]) => [name, String(helper)])), state }
      try {
        post({ end: { ...outcome, ...kept, output } })
      } catch (error) {
        post({ end: { error: `The state or the result is not JSON: ${error.message}`, output } })
      }
    }

    function fail (error) {
      const line = /program:(\d+)/.exec(error?.stack)?.[1]
      end({ error: shown(error).slice(0, TEXT_LIMIT) + (line ? ` (line ${line})` : '') })
    }

    return Object.freeze({
      prepare (text) {
        const { calls, ...given } = JSON.parse(text)
        Object.assign(globalThis, given, { console: { log: print, info: print, warn: print, error: print } })
        for (const name of calls) {
          const [owner, method] = name.split('.')
          globalThis[owner] ??= {}
          globalThis[owner][method] = call(name)
        }
      },
      run (program) {
        program().then(result => end({ result: result === undefined ? undefined : shown(result).slice(0, TEXT_LIMIT) })).catch(fail)
      },
      answer (text) {
        const { value, error } = JSON.parse(text)
        const { resolve, reject } = waiting.shift()
        if (error === undefined) resolve(value)
        else reject(new Error(error))
      },
      fail,
      messages: () => outbox.splice(0).join(''),
      timeUp () {
        outbox.length = 0
        end({ timed_out: true })
        return outbox.pop()
      }
    })
  })()
})
