// A table takes four planks and a chest eight: three logs.
const notes = await team.notes()
await helpers.gather('oak_log', 'oak_log', 3)
await bot.craft('oak_planks', 3)
for (const [name, item, east] of [['table', 'crafting_table', 2], ['chest', 'chest', -2]]) {
  if (notes[name]) continue
  const at = { x: Math.floor(state.home.x) + east, y: Math.floor(state.home.y), z: Math.floor(state.home.z) - 2 }
  if (!await helpers.have(item)) await bot.craft(item, 1, name === 'chest' ? await helpers.note('table') : null)
  await bot.place(item, at)
  await team.note(name, JSON.stringify(at))
  await team.chat(`The ${name} stands at ${at.x} ${at.y} ${at.z}.`)
}
state.next = 'equip'
return 'Built the table and the chest'
