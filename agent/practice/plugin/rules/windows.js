// Inventories and the windows onto them. A window shows a container's own slots, then the player's.
const { cell } = require('../level')

const INVENTORY = { start: 9, hotbar: 36, end: 45, size: 46 }
const PICKUP_ORDER = [...Array(36).keys()].map(index => (index + 27) % 36 + INVENTORY.start)
const THROW_TICKS = 40

module.exports = arena => {
  const { serv, registry, state } = arena
  const Item = require('prismarine-item')(registry)
  const windows = require('prismarine-windows')(registry)
  const { craft, smith } = require('../recipes')(registry)
  const stack = saved => saved?.count > 0 ? new Item(registry.itemsByName[saved.name].id, saved.count) : null
  const signature = item => item ? `${item.type}:${item.count}` : ''

  // `make` turns the `inputs` slots into the `result` slot. Other containers keep what is put in them.
  const KINDS = {
    inventory: { type: 'inventory', size: 0, result: 0, inputs: [1, 5], make: craft },
    crafting_table: { type: 'crafting', size: 10, result: 0, inputs: [1, 10], make: craft },
    smithing_table: { type: 'smithing', size: 3, result: 2, inputs: [0, 2], make: smith },
    furnace: { type: 'furnace', size: 3, result: 2 },
    chest: { type: 'generic_9x3', size: 27 }
  }

  // A generated chest gets its loot when it is first asked for; one that a player has just `placed` is empty.
  arena.container = (level, position, placed = false) => {
    const key = `${level.name} ${cell(position)}`
    if (placed || !state.containers[key]) {
      const { name } = level.kind(position)
      const loot = Object.entries((!placed && level.terrain.chests?.[cell(position)]) || {}).map(([name, count]) => ({ name, count }))
      state.containers[key] = { name, slots: Array.from({ length: KINDS[name].size }, (_, slot) => loot[slot] ?? null) }
    }
    return state.containers[key]
  }

  serv.on('newPlayer', player => {
    const client = player._client
    let open = { id: 0, kind: KINDS.inventory }
    let cursor = null
    let known = []
    let windowCount = 0

    const read = () => open.id ? [...open.container.slots.map(stack), ...player.slots.slice(INVENTORY.start, INVENTORY.end)] : [...player.slots]
    function write (slots) {
      if (!open.id) return player.slots.splice(0, INVENTORY.size, ...slots)
      open.container.slots = slots.slice(0, open.kind.size).map(item => item && { name: item.name, count: item.count })
      player.slots.splice(INVENTORY.start, 36, ...slots.slice(open.kind.size))
    }

    function sendAll () {
      known = read().map(signature)
      client.write('window_items', { windowId: open.id, items: read().map(item => Item.toNotch(item)) })
    }

    function sendChanges () {
      read().forEach((item, slot) => {
        if (known[slot] !== signature(item)) client.write('set_slot', { windowId: open.id, slot, item: Item.toNotch(item) })
        known[slot] = signature(item)
      })
    }

    function toss ({ name }, count) {
      const yaw = player.yaw * Math.PI / 128
      const ahead = player.position.offset(-2 * Math.sin(yaw), 1, 2 * Math.cos(yaw))
      player.count('dropped', name, count)
      arena.drop(player.world, player.world.solid(ahead) ? player.position : ahead, name, count, THROW_TICKS)
    }

    player.held = () => player.slots[INVENTORY.hotbar + player.heldItemSlot]
    player.spend = (count = 1) => {
      player.slots[INVENTORY.hotbar + player.heldItemSlot] = stack({ name: player.held().name, count: player.held().count - count })
      sendChanges()
    }

    // Returns how many fitted.
    player.give = (name, count) => {
      let left = count
      const started = PICKUP_ORDER.filter(slot => player.slots[slot]?.name === name)
      for (const slot of [...started, ...PICKUP_ORDER.filter(slot => !player.slots[slot])]) {
        const had = player.slots[slot]?.count ?? 0
        const added = Math.min(left, registry.itemsByName[name].stackSize - had)
        if (added) player.slots[slot] = stack({ name, count: had + added })
        left -= added
      }
      return count - left
    }

    player.openWindow = block => {
      const kind = KINDS[block.name]
      if (!kind) return false
      player.closeWindow()
      const container = kind.make ? { slots: Array(kind.size).fill(null) } : arena.container(player.world, block.position)
      open = { id: windowCount++ % 100 + 1, kind, container }
      const inventoryType = windows.windows[`minecraft:${kind.type}`].type
      client.write('open_window', { windowId: open.id, inventoryType, windowTitle: JSON.stringify({ text: block.displayName }) })
      sendAll()
      return true
    }

    player.closeWindow = () => {
      const { make, inputs, result } = open.kind
      const slots = read()
      const loose = [cursor, ...make ? slots.slice(...inputs) : []].filter(Boolean)
      if (make) write(slots.fill(null, ...inputs).fill(null, result, result + 1))
      open = { id: 0, kind: KINDS.inventory }
      cursor = null
      for (const item of loose) {
        const left = item.count - player.give(item.name, item.count)
        if (left) toss(item, left)
      }
      sendAll()
    }

    // The client applies a click when it is confirmed, so the server sends only what follows from it.
    function click ({ windowId, slot, mouseButton, mode, item: expected }) {
      const { type, result, inputs, make } = open.kind
      const window = windows.createWindow(open.id, `minecraft:${type}`, '')
      read().forEach((item, index) => window.updateSlot(index, item))
      const item = window.slots[slot] ?? null
      const stale = mode === 0 && signature(item) !== signature(Item.fromNotch(expected))
      const outOfRange = slot !== -999 && !(slot in window.slots)
      if (windowId !== open.id || stale || outOfRange || mode > 2 || mouseButton > (mode === 2 ? 8 : 1)) return null
      if (slot === result && (cursor || mode === 2)) return null
      const made = slot === result && item && { name: item.name, count: item.count }
      if (slot === -999 && cursor) toss(cursor, mouseButton ? 1 : cursor.count)
      window.selectedItem = cursor
      if (slot !== -999 || cursor) window.acceptClick({ slot, mouseButton, mode, item })
      cursor = window.selectedItem
      const slots = window.slots
      known = slots.map(signature)
      if (made && !slots[result]) {
        player.count('crafted', made.name, made.count)
        for (let input = inputs?.[0]; input < inputs?.[1]; input++) slots[input] &&= stack({ name: slots[input].name, count: slots[input].count - 1 })
      }
      if (make) slots[result] = stack(make(slots.slice(...inputs)))
      return slots
    }

    client.on('window_click', packet => {
      const slots = click(packet)
      client.write('transaction', { windowId: packet.windowId, action: packet.action, accepted: Boolean(slots) })
      if (!slots) return sendAll()
      write(slots)
      sendChanges()
    })
    client.on('close_window', player.closeWindow)
    client.on('held_item_slot', ({ slotId }) => { if (slotId >= 0 && slotId < 9) player.heldItemSlot = slotId })
    client.on('block_dig', ({ status }) => {
      const count = player.held() && { 3: player.held().count, 4: 1 }[status]
      if (!count) return
      toss(player.held(), count)
      player.spend(count)
    })

    player.on('joined', () => {
      player.slots = Array.from({ length: INVENTORY.size }, (_, slot) => stack(player.record.slots[slot]))
      client.write('held_item_slot', { slot: 0 })
    })
    player.on('placed', player.closeWindow)
    player.on('leaving', player.closeWindow)
    player.on('tick', sendChanges)
  })
}
