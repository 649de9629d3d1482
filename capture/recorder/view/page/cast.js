// The creatures and dropped items in the picture, drawn with prismarine-viewer's models where it has one.
/* global THREE */
import { dragonParts } from './dragon.js'

const MODEL_VERSION = '1.16.4'
const BOX_COLOURS = { item: 0xd9b44a, end_crystal: 0xe9a5f0 }

const textures = new Map()

export function loadTexture (url) {
  const pixelated = { magFilter: THREE.NearestFilter, minFilter: THREE.NearestFilter, flipY: false }
  if (!textures.has(url)) textures.set(url, new THREE.TextureLoader().loadAsync(url).then(texture => Object.assign(texture, pixelated)))
  return textures.get(url)
}

export class Cast {
  static async load () {
    const models = await (await fetch('entity/entities.json')).json()
    return new Cast({ ...models, ...dragonParts(models.ender_dragon) }, await (await fetch('entity/Entity.js')).text())
  }

  constructor (models, source) {
    Object.assign(this, { models, group: new THREE.Group(), figures: new Map(), loading: [] })
    // Entity.js is a CommonJS module that needs only the models and a texture loader.
    const loader = { loadTexture: (url, use) => this.loading.push(loadTexture(url).then(use, () => {})) }
    const module = {}
    new Function('require', 'module', source)(name => name.endsWith('.json') ? models : loader, module)
    this.Entity = module.exports
  }

  async place (entities, when) {
    const present = new Set(entities.map(({ id }) => id))
    for (const [id, figure] of this.figures) {
      if (present.has(id)) continue
      this.figures.delete(id)
      this.group.remove(figure)
      figure.traverse(part => part.geometry?.dispose())
    }
    for (const entity of entities) {
      if (!this.figures.has(entity.id)) this.figures.set(entity.id, this.build(entity))
      const figure = this.figures.get(entity.id)
      figure.position.copy(entity.position)
      figure.rotation.y = entity.yaw
      figure.userData.animate?.(when)
    }
    await Promise.all(this.loading.splice(0))
  }

  build (entity) {
    const figure = new THREE.Group()
    this.group.add(figure)
    if (entity.name === 'ender_dragon') return this.dragon(figure)
    if (entity.name === 'area_effect_cloud') return figure.add(this.breath())
    return figure.add(this.model(entity.name) ?? this.box(entity))
  }

  model (name) {
    try {
      return new this.Entity(MODEL_VERSION, name).mesh
    } catch {
      return null // It has no model of that name, or one whose bones it cannot join.
    }
  }

  box ({ name, width, height }) {
    const [wide, high] = [width || 0.25, height || 0.25]
    const material = new THREE.MeshLambertMaterial({ color: BOX_COLOURS[name] ?? 0x888888 })
    return new THREE.Mesh(new THREE.BoxGeometry(wide, high, wide).translate(0, high / 2, 0), material)
  }

  breath () {
    const material = new THREE.MeshBasicMaterial({ color: 0xb23fd6, transparent: true, opacity: 0.5 })
    return new THREE.Mesh(new THREE.CylinderGeometry(3, 3, 0.4, 24).translate(0, 0.25, 0), material)
  }

  dragon (figure) {
    // The game draws the dragon facing away from its yaw.
    const turned = new THREE.Group().add(this.model('dragon_body')).rotateY(Math.PI)
    const wings = [1, -1].map(side => {
      const wing = new THREE.Group().add(this.model('dragon_wing'))
      wing.position.set(-0.75 * side, 3, -1.4)
      wing.scale.x = side
      wing.traverse(part => part.material && Object.assign(part.material, { side: THREE.DoubleSide }))
      turned.add(wing)
      return wing
    })
    figure.userData.animate = when => wings.forEach(wing => { wing.rotation.z = wing.scale.x * (0.45 * Math.sin(when * 4) - 0.2) })
    return figure.add(turned)
  }
}
