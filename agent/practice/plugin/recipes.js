// What a crafting grid or a smithing table makes of its inputs.

// The rows of item ids, without the empty rows and columns around them.
function trimmed (rows) {
  const crop = lines => lines.slice(lines.findIndex(line => line.some(Boolean)), lines.findLastIndex(line => line.some(Boolean)) + 1)
  const turn = lines => (lines[0] ?? []).map((_, index) => lines.map(line => line[index] ?? null))
  return turn(crop(turn(crop(rows))))
}

const shaped = rows => JSON.stringify(trimmed(rows))
const shapeless = ids => ids.filter(Boolean).sort().join()

module.exports = registry => {
  const results = new Map()
  for (const { inShape, ingredients, result } of Object.values(registry.recipes).flat()) {
    const keys = inShape ? [inShape, inShape.map(row => row.toReversed())].map(shaped) : [shapeless(ingredients)]
    for (const key of keys) results.set(key, { name: registry.items[result.id].name, count: result.count })
  }

  function craft (grid) {
    const ids = grid.map(item => item?.type ?? null)
    const width = Math.sqrt(ids.length)
    const rows = Array.from({ length: width }, (_, row) => ids.slice(row * width, (row + 1) * width))
    return results.get(shaped(rows)) ?? results.get(shapeless(ids))
  }

  function smith ([base, addition]) {
    const name = base?.name.startsWith('diamond_') && base.name.replace('diamond_', 'netherite_')
    return addition?.name === 'netherite_ingot' && registry.itemsByName[name]?.stackSize === 1 ? { name, count: 1 } : undefined
  }

  return { craft, smith }
}
