// Reads the scene stream, and draws a picture for each pose when the recorder asks for one.
import { Stage } from './stage.js'

// After a slow spell the page catches up, and skips poses only when it is this far behind.
const LAG_S = 0.75
const BATCH = 2

const inbox = []
let [stage, ended, wake, begun, posedAt] = [null, false, () => {}, false, 0]

async function receive () {
  const reader = (await fetch('scene')).body.getReader()
  let buffer = new Uint8Array()
  for (let read; !(read = await reader.read()).done;) {
    const joined = new Uint8Array(buffer.length + read.value.length)
    joined.set(buffer)
    joined.set(read.value, buffer.length)
    buffer = joined
    while (buffer.length >= 8) {
      const [text, body] = new Uint32Array(buffer.slice(0, 8).buffer)
      if (buffer.length < 8 + text + body) break
      const header = JSON.parse(new TextDecoder().decode(buffer.subarray(8, 8 + text)))
      inbox.push({ ...header, body: buffer.slice(8 + text, 8 + text + body).buffer })
      if (header.type === 'pose') posedAt = header.when
      buffer = buffer.subarray(8 + text + body)
    }
    wake()
  }
}

// Resolves to a list of `{when, jpeg}`, without `jpeg` where nothing changed, or to null after the last.
window.nextShots = async () => {
  const shots = []
  const deadline = performance.now() + 500
  while (shots.length < BATCH && performance.now() < deadline) {
    const message = inbox.shift()
    if (!message) {
      if (ended) return shots.length ? shots : null
      await new Promise(resolve => { wake = resolve; setTimeout(resolve, 100) })
    } else if (message.type === 'failed') {
      throw new Error(message.reason)
    } else if (message.type === 'version') {
      stage = await Stage.load(message.version)
    } else if (message.type !== 'pose') {
      stage[message.type](message)
    } else if (posedAt - message.when < (begun ? LAG_S : 0.1) && (begun ||= message.ready)) {
      stage.pace(posedAt - message.when)
      shots.push({ when: message.when, jpeg: await stage.draw(message.view, message.when) })
    }
  }
  return shots
}

receive().catch(() => {}).finally(() => { ended = true })

// Opened by a person, the page shows the pictures.
if (!navigator.webdriver) {
  const image = document.body.appendChild(new Image());
  (async () => {
    for (let shots; (shots = await window.nextShots());) {
      for (const { jpeg } of shots) if (jpeg) image.src = `data:image/jpeg;base64,${jpeg}`
    }
  })()
}
