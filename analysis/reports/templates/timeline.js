// The timeline's playhead, zoom and axis. Its lanes are one drawing, stretched.
const TICK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400];
const MOST_ZOOM = 256;
const CLOSE_ZOOM = 8;

function interpolate(value, from, to) {
  const i = from.findIndex((edge) => edge > value);
  if (i <= 0) return to.at(i);
  return to[i - 1] + ((value - from[i - 1]) / (from[i] - from[i - 1])) * (to[i] - to[i - 1]);
}

const timeline = payload.span && {
  ...payload.span,
  zoom: 1,
  part: 0,
  scroller: byId("scroller"),
  width: () => byId("track").clientWidth,
  point(t) {
    this.part = interpolate(t, this.times, this.places);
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
  // Only the ticks in view are drawn: at round times, or evenly spaced where gaps are shortened.
  rule() {
    const width = Math.max(this.width(), 1);
    const left = this.scroller.scrollLeft / width;
    const right = Math.min(left + this.scroller.clientWidth / width, 1 - 64 / width);
    const [start, span] = [this.times[0], this.times.at(-1) - this.times[0]];
    const least = (70 * span) / width;
    const step = TICK_STEPS.find((one) => one >= least) ?? 86400 * Math.ceil(least / 86400);
    const even = this.times.length === 2;
    const [zero, gap] = even ? [-start / span, step / span] : [0, 90 / width];
    const ticks = [];
    for (let i = Math.ceil((left - zero) / gap); zero + i * gap <= right; i++) {
      const t = even ? i * step : interpolate(i * gap, this.places, this.times);
      ticks.push(make("span", "", even && step >= 3600 ? `${t / 3600} h` : clock(t, 0)));
      ticks.at(-1).style.left = `${(zero + i * gap) * 100}%`;
    }
    byId("ticks").replaceChildren(...ticks);
  },
  // Calls back with the time and the actor under a click.
  follow(callback) {
    byId("lanes").addEventListener("click", ({ clientX, clientY }) => {
      const box = byId("lanes").getBoundingClientRect();
      const lane = Math.floor(((clientY - box.top) / box.height) * this.actors.length);
      callback(interpolate((clientX - box.left) / box.width, this.places, this.times), this.actors[lane]);
    });
    byId("closer").addEventListener("click", () => this.scale(2));
    byId("wider").addEventListener("click", () => this.scale(0.5));
    this.scroller.addEventListener("scroll", () => this.rule());
    addEventListener("resize", () => this.rule());
    addEventListener("beforeprint", () => this.scale(1 / this.zoom));
    this.scale(1);
  },
};
