// The viewer's web server: the page, prismarine-viewer's textures, and a stream of the bot's scene.
'use strict'
const { once } = require('events')
const http = require('http')
const path = require('path')
const express = require('express')
const { getVersion } = require('prismarine-viewer/viewer/lib/version')
const { Scene } = require('./scene')

const PACKAGE = path.dirname(require.resolve('prismarine-viewer/package.json'))
const BACKLOG_BYTES = 256 << 20

// Each message is two lengths, a JSON header and a binary body.
function frame (header, body = Buffer.alloc(0)) {
  const text = Buffer.from(JSON.stringify(header))
  const lengths = Buffer.from(Uint32Array.of(text.length, body.length).buffer)
  return Buffer.concat([lengths, text, body])
}

async function serveViewer (bot, port) {
  const app = express()
  // A web page elsewhere can point its own name at 127.0.0.1.
  app.use((request, response, next) => ['127.0.0.1', 'localhost'].includes(request.hostname) ? next() : response.sendStatus(403))
  app.use(express.static(path.join(__dirname, 'page')))
  app.use('/textures', express.static(path.join(PACKAGE, 'public/textures')))
  app.use('/entity', express.static(path.join(PACKAGE, 'viewer/lib/entity')))
  app.use('/three', express.static(path.dirname(require.resolve('three', { paths: [PACKAGE] }))))
  app.get('/scene', (request, response) => {
    const version = getVersion(bot.version)
    const send = (header, body) => {
      if (response.writableLength > BACKLOG_BYTES) response.destroy()
      else if (!response.writableEnded) response.write(frame(header, body))
    }
    response.type('application/octet-stream')
    if (!version) return response.end(frame({ type: 'failed', reason: `The viewer cannot draw Minecraft ${bot.version}` }))
    send({ type: 'version', version })
    const scene = new Scene(bot, version, send)
    const end = () => response.end()
    bot.once('end', end)
    response.on('close', () => {
      bot.off('end', end)
      scene.close()
    })
  })
  const server = http.createServer(app).listen(port, '127.0.0.1')
  await once(server, 'listening')
  const close = () => {
    server.close()
    server.closeAllConnections()
  }
  return { address: `http://127.0.0.1:${server.address().port}/`, close }
}

module.exports = { serveViewer }
