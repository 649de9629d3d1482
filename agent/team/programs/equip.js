// Stone and ore drop nothing without a pickaxe, which takes five planks: two logs.
const needed = state.jobs.some(job => job.block !== 'oak_log') && !await helpers.have('wooden_pickaxe')
if (needed) {
  await helpers.gather('oak_log', 'oak_log', 2)
  await bot.craft('oak_planks', 2)
  await bot.craft('stick')
  await bot.craft('wooden_pickaxe', 1, await helpers.note('table'))
}
state.next = 'deliver'
return needed ? 'Made a pickaxe' : 'No tool is needed'
