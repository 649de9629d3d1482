// The first agent divides the goal in the notes, and each agent takes up its share in chat.
helpers.have = async item => (await bot.observe()).inventory[item] ?? 0
helpers.note = async name => {
  for (;;) {
    const text = (await team.notes())[name]
    if (text) return JSON.parse(text)
    await bot.wait(1)
  }
}
// Each agent starts from another part of the blocks in sight, so that they keep out of each other's way.
helpers.gather = async (item, block, count) => {
  for (let tries = 0, short; (short = count - await helpers.have(item)) > 0; tries++) {
    const sight = await bot.find(block, 20, 48, state.home)
    const low = sight.filter(({ position }) => position.y < state.home.y + 4)
    if (!low.length || tries > 5) throw new Error(`Could not gather ${count} ${item}`)
    const start = low[block === 'oak_log' ? (4 * agents.indexOf(me) + tries) % low.length : 0].position
    const near = low.map(({ position }) => position)
    const apart = ({ x, y, z }) => Math.hypot(x - start.x, (y - start.y) / 4, z - start.z)
    await bot.mine(near.sort((a, b) => apart(a) - apart(b)).slice(0, short)).catch(error => console.log(error.message))
  }
}

const [builder, ...others] = agents
state.home = (await bot.observe()).position
if (me === builder) {
  const wanted = $WANTED
  const hands = others.length ? others : [builder]
  const shares = Object.fromEntries(agents.map(agent => [agent, []]))
  const lots = Math.max(hands.length, wanted.length)
  for (let lot = 0; lot < lots; lot++) {
    const job = wanted[lot % wanted.length]
    const sharers = Math.ceil((lots - lot % wanted.length) / wanted.length)
    shares[hands[lot % hands.length]].push({ ...job, count: Math.ceil(job.count / sharers) })
  }
  for (const agent of agents) await team.note(`jobs of ${agent}`, JSON.stringify(shares[agent]))
  await team.chat('Your jobs are in the notes. I will build a table and a chest.')
}
state.jobs = await helpers.note(`jobs of ${me}`)
if (state.jobs.length) await team.chat(`I will fetch ${state.jobs.map(job => `${job.count} ${job.item}`).join(' and ')}.`)
state.next = me === builder ? 'build' : 'equip'
return `Took ${state.jobs.length} of the jobs`
