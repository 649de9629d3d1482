// One job a program.
if (!state.jobs.length) {
  await team.done()
  return 'Nothing is left to do'
}
const { item, block, count } = state.jobs[0]
await helpers.gather(item, block, count)
await bot.store(await helpers.note('chest'), { [item]: count })
state.jobs.shift()
await team.chat(`I stored ${count} ${item} in the chest.`)
return `Delivered ${count} ${item}`
