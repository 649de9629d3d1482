// The timeline's playhead, zoom and axis. Its lanes are one drawing, stretched.
const TICK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400];
const MOST_ZOOM = 256;
const CLOSE_ZOOM = 8;

const timeline = payload.span && {
  ...payload.span,
  zoom: 1,
  part: 0,
  scroller: byId("scroller"),
  width: () => byId("track").clientWidth,
  point(t) {
    this.part = Math.min(Math.max((t - this.start) / (this.end - this.start), 0), 1);
    byId("playhead").style.left = `${this.part * 100}%`;
    const x = this.part * this.width() - this.scroller.scrollLeft;
    if (x < 0 || x > this.scroller.clientWidth) this.centre();
  },
  centre() {
    this.scroller.scrollLeft = this.part * this.width() - this.scroller.clientWidth / 2;
  },
  scale(factor) {
    this.zoom *= factor;
    byId("track").style.width = `${this.zoom * 100}%`;
    byId("wider").disabled = this.zoom === 1;
    byId("closer").disabled = this.zoom === MOST_ZOOM;
    const [overview, close] = byId("lanes").children;
    if (close) [overview.hidden, close.hidden] = [this.zoom >= CLOSE_ZOOM, this.zoom < CLOSE_ZOOM];
    this.centre();
    this.rule();
  },
  // Only the ticks in view are drawn.
  rule() {
    const span = this.end - this.start;
    const perPixel = span / Math.max(this.width(), 1);
    const step = TICK_STEPS.find((one) => one >= 70 * perPixel) ?? 86400 * Math.ceil((70 * perPixel) / 86400);
    const left = this.start + this.scroller.scrollLeft * perPixel;
    const right = Math.min(left + this.scroller.clientWidth * perPixel, this.end - 36 * perPixel);
    const ticks = [];
    for (let t = Math.ceil(left / step) * step; t <= right; t += step) {
      ticks.push(make("span", "", step >= 3600 ? `${t / 3600} h` : clock(t, 0)));
      ticks.at(-1).style.left = `${((t - this.start) / span) * 100}%`;
    }
    byId("ticks").replaceChildren(...ticks);
  },
  // Calls back with the time and the actor under a click.
  follow(callback) {
    byId("lanes").addEventListener("click", ({ clientX, clientY }) => {
      const box = byId("lanes").getBoundingClientRect();
      const lane = Math.floor(((clientY - box.top) / box.height) * this.actors.length);
      callback(this.start + ((clientX - box.left) / box.width) * (this.end - this.start), this.actors[lane]);
    });
    byId("closer").addEventListener("click", () => this.scale(2));
    byId("wider").addEventListener("click", () => this.scale(0.5));
    this.scroller.addEventListener("scroll", () => this.rule());
    addEventListener("resize", () => this.rule());
    addEventListener("beforeprint", () => this.scale(1 / this.zoom));
    this.scale(1);
  },
};
