// Shows a Mineflayer bot's view on loopback, for the recorder.
'use strict'

/**
 * Call this straight after `createBot`: the mirror must see the packets from the login on.
 * Resolves to `{address, close}`. `source` is "viewer" (a page) or "native" (a read-only game server).
 */
function serve (bot, { source = 'viewer', port = 0 } = {}) {
  if (source === 'viewer') return require('./viewer').serveViewer(bot, port)
  if (source === 'native') return require('./mirror').serveMirror(bot, port)
  return Promise.reject(new Error(`The source is "viewer" or "native", not "${source}"`))
}

module.exports = { serve }
