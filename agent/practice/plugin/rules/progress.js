// Advancements and statistics, under vanilla's names.
const { stamp } = require('../log')

const ADVANCEMENTS = {
  'story/mine_stone': ['Stone Age', 'get_stone'],
  'story/upgrade_tools': ['Getting an Upgrade', 'stone_pickaxe'],
  'story/smelt_iron': ['Acquire Hardware', 'iron'],
  'story/iron_tools': ["Isn't It Iron Pick", 'iron_pickaxe'],
  'story/form_obsidian': ['Ice Bucket Challenge', 'obsidian'],
  'story/mine_diamond': ['Diamonds!', 'diamond'],
  'story/enter_the_nether': ['We Need to Go Deeper', 'entered_nether'],
  'story/enter_the_end': ['The End?', 'entered_end'],
  'nether/obtain_ancient_debris': ['Hidden in the Depths', 'ancient_debris'],
  'nether/netherite_armor': ['Cover Me in Debris', 'netherite_armor'],
  'adventure/sleep_in_bed': ['Sweet Dreams', 'slept_in_bed'],
  'end/kill_dragon': ['Free the End', 'killed_dragon']
}
const FOR_HOLDING = {
  'story/mine_stone': ['cobblestone'],
  'story/upgrade_tools': ['stone_pickaxe'],
  'story/smelt_iron': ['iron_ingot'],
  'story/iron_tools': ['iron_pickaxe'],
  'story/form_obsidian': ['obsidian'],
  'story/mine_diamond': ['diamond'],
  'nether/obtain_ancient_debris': ['ancient_debris'],
  'nether/netherite_armor': ['netherite_helmet', 'netherite_chestplate', 'netherite_leggings', 'netherite_boots']
}

module.exports = arena => {
  arena.serv.on('tick', () => { for (const player of [...arena.serv.players]) player.emit('tick') })

  arena.serv.on('newPlayer', player => {
    player.count = (group, name, amount = 1) => {
      const counters = player.record.stats[`minecraft:${group}`] ??= {}
      counters[`minecraft:${name}`] = (counters[`minecraft:${name}`] ?? 0) + amount
    }

    player.award = id => {
      if (player.record.advancements[`minecraft:${id}`]) return
      const [title, criterion] = ADVANCEMENTS[id]
      player.record.advancements[`minecraft:${id}`] = { criteria: { [criterion]: stamp(new Date()) }, done: true }
      const deed = id === 'nether/netherite_armor' ? 'completed the challenge' : 'made the advancement'
      arena.announce(`${player.username} has ${deed} [${title}]`)
    }

    player.on('tick', () => {
      // Despite its name, this counts ticks.
      player.count('custom', 'play_one_minute')
      for (const [id, items] of Object.entries(FOR_HOLDING)) {
        if (items.every(name => player.slots.some((item, slot) => slot > 0 && item?.name === name))) player.award(id)
      }
    })
    player.on('walked', metres => metres >= 0.005 && player.count('custom', player.sprinting ? 'sprint_one_cm' : 'walk_one_cm', Math.round(metres * 100)))
    player.on('leaving', () => player.count('custom', 'leave_game'))
  })
}
