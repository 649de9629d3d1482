// Seeded noise, and the shapes that more than one dimension is built from.

// `chance(x, z, salt)` is white noise and `noise(x, z, wavelength)` is smooth; both lie in [0, 1).
function seeded (seed) {
  const base = Number(BigInt.asIntN(32, BigInt(seed) ^ (BigInt(seed) >> 32n)))
  function chance (x, z, salt = 0) {
    let hash = Math.imul(base ^ Math.imul(x, 374761393) ^ Math.imul(salt, 1597334677), 1274126177) + Math.imul(z, 668265263)
    for (const shift of [15, 13]) hash = Math.imul(hash ^ (hash >>> shift), 2246822519)
    return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32
  }
  function noise (x, z, wavelength) {
    const [i, j] = [Math.floor(x / wavelength), Math.floor(z / wavelength)]
    const [u, v] = [x / wavelength - i, z / wavelength - j].map(t => t * t * (3 - 2 * t))
    const row = k => chance(i, k, wavelength) * (1 - u) + chance(i + 1, k, wavelength) * u
    return row(j) * (1 - v) + row(j + 1) * v
  }
  return { chance, noise }
}

// How far (x, z) lies outside the nearest of the `[west, north, east, south]` rectangles.
function outside (x, z, rectangles) {
  return Math.min(...rectangles.map(([w, n, e, s]) => Math.hypot(Math.max(w - x, 0, x - e), Math.max(n - z, 0, z - s))))
}

function fill (put, [x0, y0, z0], [x1, y1, z1], block) {
  for (let x = x0; x <= x1; x++) {
    for (let y = y0; y <= y1; y++) {
      for (let z = z0; z <= z1; z++) put(x, y, z, typeof block === 'function' ? block(x, y, z) : block)
    }
  }
}

// A portal facing east and west, whose lowest, northernmost inner block is (x, y, z).
function portal (put, [x, y, z], inside) {
  fill(put, [x, y - 1, z - 1], [x, y + 3, z + 2], 'obsidian')
  fill(put, [x, y, z], [x, y + 2, z + 1], inside)
}

module.exports = { seeded, outside, fill, portal }
