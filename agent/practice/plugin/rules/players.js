// Joining, leaving, chat, and moving a player between dimensions. The arena has no commands.
const nbt = require('prismarine-nbt')
const { Vec3 } = require('vec3')

// Yaw and pitch are relative, so that the player's view stays as it is.
const KEEP_VIEW = 0x18
const HANDLED_HERE = ['block_dig', 'block_place', 'window_click', 'close_window', 'set_creative_slot', 'held_item_slot', 'use_entity', 'client_command', 'chat', 'tab_complete', 'update_sign']

// As in vanilla, a new player appears somewhere near the spawn point, whatever the seed.
const scattered = point => point.map((value, axis) => axis === 1 ? value : value + Math.floor(Math.random() * 7) - 3)

module.exports = arena => {
  const { serv, registry, log, state, levels } = arena
  const { dimensionCodec } = registry.loginPacket
  const dimensionTypes = dimensionCodec.value['minecraft:dimension_type'].value.value.value.value
  const describe = level => ({
    dimension: nbt.comp(dimensionTypes.find(type => type.name.value === `minecraft:${level.name}`).element.value, ''),
    worldName: `minecraft:${level.name}`,
    hashedSeed: [0, 0],
    isDebug: false,
    isFlat: false
  })
  const listed = players => ({
    action: 'add_player',
    data: players.map(({ uuid, username }) => ({ uuid, name: username, properties: [], gamemode: 0, ping: 0 }))
  })

  const tell = (message, position, sender = '00000000-0000-0000-0000-000000000000') =>
    serv._writeAll('chat', { message: JSON.stringify(message), position, sender })
  serv.broadcast = () => {}
  arena.announce = text => {
    log.info(text)
    tell({ text }, 1)
  }

  serv.prependListener('newPlayer', player => {
    const client = player._client
    for (const packet of HANDLED_HERE) client.removeAllListeners(packet)

    // Moves that were on their way when the server placed the player belong to the old place.
    let teleportId = 0
    let confirmed = 0
    const move = player.sendPosition
    player.sendPosition = (position, onGround) => {
      if (confirmed !== teleportId || !player.record) return
      player.emit('walked', Math.hypot(position.x - player.position.x, position.z - player.position.z))
      return move(position, onGround)
    }
    client.on('teleport_confirm', packet => { confirmed = packet.teleportId })

    function place (position, turn = 0) {
      player.position = player.knownPosition = position
      client.write('position', { ...position, yaw: turn, pitch: 0, flags: KEEP_VIEW, teleportId: ++teleportId })
      player.emit('placed')
      player.updateAndSpawn()
      player.updateHealth(player.health)
    }

    player.travel = (level, position) => {
      player.despawnEntities(player.nearbyEntities)
      player._writeOthersNearby('entity_destroy', { entityIds: [player.id] })
      Object.assign(player, { world: level, nearbyEntities: [] })
      client.write('respawn', { ...describe(level), gamemode: 0, previousGamemode: 255, copyMetadata: false })
      place(position)
    }

    player.save = player._unloadAllChunks = () => {}
    player.remember = () => Object.assign(player.record, {
      position: player.position.toArray(),
      dimension: player.world.name,
      health: player.health,
      food: player.food,
      slots: player.slots.map(item => item && { name: item.name, count: item.count })
    })

    player.login = () => {
      if (!/^\w{1,16}$/.test(client.username)) return client.end('A name has at most 16 letters, digits and underscores')
      if (serv.uuidToPlayer[client.uuid]) return client.end('A player of that name is already connected')
      const record = state.players[client.uuid] ??= {
        name: client.username, position: scattered(levels.overworld.terrain.spawn), dimension: 'overworld', health: 20, food: 20, slots: [], advancements: {}, stats: {}
      }
      const position = new Vec3(...record.position)
      Object.assign(player, { record, username: client.username, uuid: client.uuid, world: levels[record.dimension], position })
      Object.assign(player, { health: record.health, food: record.food, foodSaturation: 0 })
      serv.players.push(serv.uuidToPlayer[player.uuid] = player)
      client.write('login', {
        ...registry.loginPacket,
        ...describe(player.world),
        entityId: player.id,
        gameMode: 0,
        previousGameMode: 255,
        viewDistance: 4
      })
      client.write('difficulty', { difficulty: serv.difficulty, difficultyLocked: false })
      client.write('spawn_position', { location: new Vec3(...levels.overworld.terrain.spawn).floored() })
      client.write('update_time', { age: [0, state.ticks], time: [0, serv.time] })
      client.write('player_info', listed(serv.players))
      player._writeOthers('player_info', listed([player]))
      const at = record.position.map(value => Number.isInteger(value) ? value.toFixed(1) : value).join(', ')
      log.info(`${player.username}[/127.0.0.1:${client.socket.remotePort}] logged in with entity id ${player.id} at (${at})`)
      player.emit('joined')
      place(position, Math.random() * 360)
      arena.announce(`${player.username} joined the game`)
    }

    player.leave = reason => {
      if (!serv.players.includes(player)) return
      player.emit('leaving')
      player.remember()
      serv.players.splice(serv.players.indexOf(player), 1)
      log.info(`${player.username} lost connection: ${reason}`)
      arena.announce(`${player.username} left the game`)
      arena.save()
    }
    client.prependListener('end', () => player.leave('Disconnected'))

    client.on('chat', ({ message }) => {
      if (/[\x00-\x1f\x7f§]/.test(message)) return client.end('Illegal characters in chat') // eslint-disable-line no-control-regex
      if (message.startsWith('/')) return player.chat('The arena has no commands')
      log.info(`<${player.username}> ${message}`)
      tell({ translate: 'chat.type.text', with: [{ text: player.username }, { text: message }] }, 0, player.uuid)
    })
  })
}
