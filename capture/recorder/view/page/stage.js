// The picture: terrain, creatures, blasts and the dragon's health, seen from the bot's eyes.
/* global THREE */
import { Cast, loadTexture } from './cast.js'

const [WIDTH, HEIGHT] = [960, 540]
const FIELD_OF_VIEW = 70
const SKIES = { overworld: 0x8fb8f5, the_nether: 0x3a0d0b, the_end: 0x4a3c66 }
const BLAST_S = 0.6
const SCALES = [1, 2 / 3, 1 / 2]

// Every pixel is drawn in software, so light and fog are worked out once a vertex.
const terrain = (atlas, sky) => new THREE.RawShaderMaterial({
  uniforms: { atlas: { value: atlas }, sky: { value: sky } },
  vertexShader: `
    uniform mat4 modelViewMatrix, projectionMatrix;
    attribute vec3 position, color;
    attribute vec2 uv;
    varying vec4 light;
    varying vec2 place;
    void main() {
      vec4 seen = modelViewMatrix * vec4(position, 1.0);
      float fog = smoothstep(30.0, 58.0, length(seen.xyz));
      light = vec4(color * (1.0 - fog), fog);
      place = uv;
      gl_Position = projectionMatrix * seen;
    }`,
  fragmentShader: `
    precision mediump float;
    uniform sampler2D atlas;
    uniform vec3 sky;
    varying vec4 light;
    varying highp vec2 place;
    void main() {
      vec4 texel = texture2D(atlas, place);
      if (texel.a < 0.3) discard;
      gl_FragColor = vec4(texel.rgb * light.rgb + sky * light.a, 1.0);
    }`
})

export class Stage {
  static async load (version) {
    return new Stage(await loadTexture(`textures/${version}.png`), await Cast.load())
  }

  constructor (atlas, cast) {
    this.renderer = new THREE.WebGLRenderer({ stencil: false })
    this.renderer.setSize(WIDTH, HEIGHT)
    this.camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW, WIDTH / HEIGHT, 0.05, 300)
    this.sky = new THREE.Color()
    this.scene = new THREE.Scene().add(cast.group, new THREE.AmbientLight(0xffffff, 1.1), new THREE.DirectionalLight(0xffffff, 0.7))
    Object.assign(this, { cast, material: terrain(atlas, this.sky), sections: new Map(), blasts: new Set(), coarseness: 0, paced: 0 })
    // A tile is 16 pixels wide, so a fifth halving would mix neighbours in the atlas.
    atlas.minFilter = THREE.NearestMipmapNearestFilter
    this.renderer.initTexture(atlas)
    const gl = this.renderer.getContext()
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, 4)
  }

  section ({ x, y, z, vertices, body }) {
    this.remove(at => at.x === x && at.y === y && at.z === z)
    if (!vertices) return
    const part = (offset, size) => new THREE.BufferAttribute(new Float32Array(body, 4 * offset * vertices, size * vertices), size)
    const geometry = new THREE.BufferGeometry()
      .setAttribute('position', part(0, 3)).setAttribute('color', part(3, 3)).setAttribute('uv', part(6, 2))
      .setIndex(new THREE.BufferAttribute(new Uint32Array(body, 32 * vertices), 1))
    const mesh = new THREE.Mesh(geometry, this.material)
    mesh.position.set(x + 8, y + 8, z + 8)
    this.scene.add(mesh)
    this.sections.set(mesh, { x, y, z })
  }

  column ({ x, z, kept }) { this.remove(at => at.x === x && at.z === z && !kept.includes(at.y)) }
  unload ({ x, z }) { this.remove(at => at.x === x && at.z === z) }
  clear () { this.remove(() => true) }

  remove (matches) {
    this.shown = null
    for (const [mesh, at] of this.sections) {
      if (matches(at)) this.discard(mesh, this.sections)
    }
  }

  discard (mesh, holder) {
    holder.delete(mesh)
    this.scene.remove(mesh)
    mesh.geometry.dispose()
  }

  blast ({ at }) {
    const material = new THREE.MeshBasicMaterial({ color: 0xffd9a0, transparent: true, side: THREE.DoubleSide })
    const mesh = new THREE.Mesh(new THREE.IcosahedronGeometry(1, 1), material)
    mesh.position.copy(at)
    this.scene.add(mesh)
    this.blasts.add(mesh)
  }

  // A machine that falls behind gets fewer pixels before it gets fewer pictures. The recorder scales them up.
  pace (lag) {
    if (++this.paced < 10) return
    const step = lag > 0.4 ? 1 : lag < 0.15 && this.paced > 60 ? -1 : 0
    if (!step || !SCALES[this.coarseness + step]) return
    Object.assign(this, { coarseness: this.coarseness + step, paced: 0, shown: null })
    this.renderer.setPixelRatio(SCALES[this.coarseness])
  }

  // Resolves to a JPEG in base64, or to undefined if the picture is the last one again.
  async draw (view, when) {
    const dragon = view.entities.find(entity => entity.name === 'ender_dragon')
    const shown = JSON.stringify(view)
    if (shown === this.shown && !dragon && !this.blasts.size) return
    this.shown = shown
    await this.cast.place(view.entities, when)
    for (const mesh of this.blasts) {
      const age = (when - (mesh.userData.began ??= when)) / BLAST_S
      mesh.scale.setScalar(1 + 2.5 * age)
      mesh.material.opacity = 0.8 * (1 - age)
      if (age >= 1) this.discard(mesh, this.blasts)
    }
    this.camera.position.copy(view.eye)
    this.camera.rotation.set(view.pitch, view.yaw, 0, 'YXZ')
    this.renderer.setClearColor(this.sky.set(SKIES[view.dimension] ?? SKIES.overworld))
    this.renderer.render(this.scene, this.camera)
    if (typeof dragon?.health === 'number') {
      this.bar(1, 0x2a1230)
      this.bar(Math.max(0, dragon.health) / 200, 0xe33fe0)
    }
    return this.renderer.domElement.toDataURL('image/jpeg', 0.85).split(',')[1]
  }

  bar (share, colour) {
    const { renderer } = this
    renderer.setScissor(WIDTH / 2 - 180, HEIGHT - 26, 360 * share, 10)
    renderer.setScissorTest(true)
    renderer.setClearColor(colour)
    renderer.clearColor()
    renderer.setScissorTest(false)
  }
}
