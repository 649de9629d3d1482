// Sends each player the columns around them, nearest first and a few a tick.
const DISTANCE = 4
const PER_TICK = 5

const OFFSETS = []
for (let x = -DISTANCE; x <= DISTANCE; x++) for (let z = -DISTANCE; z <= DISTANCE; z++) OFFSETS.push([x, z])
OFFSETS.sort((a, b) => Math.hypot(...a) - Math.hypot(...b))

module.exports = ({ serv }) => serv.on('newPlayer', player => {
  const sent = new Map()
  let centre

  function send (limit) {
    const [chunkX, chunkZ] = [Math.floor(player.position.x / 16), Math.floor(player.position.z / 16)]
    if (centre !== `${chunkX},${chunkZ}`) {
      centre = `${chunkX},${chunkZ}`
      player._client.write('update_view_position', { chunkX, chunkZ })
      for (const [key, [x, z]] of sent) {
        if (Math.max(Math.abs(x - chunkX), Math.abs(z - chunkZ)) <= DISTANCE + 1) continue
        sent.delete(key)
        player._client.write('unload_chunk', { chunkX: x, chunkZ: z })
      }
    }
    const missing = OFFSETS.map(([x, z]) => [chunkX + x, chunkZ + z]).filter(at => !sent.has(String(at)))
    for (const at of missing.slice(0, limit)) {
      sent.set(String(at), at)
      player.sendChunk(...at, player.world.column(...at))
    }
  }

  player.on('placed', () => {
    sent.clear()
    centre = null
    send(9)
  })
  player.on('tick', () => send(PER_TICK))
})
