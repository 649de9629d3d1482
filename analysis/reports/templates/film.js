// Run time to video time and back, over any number of files, pauses and drifting clocks.
const videos = [...document.querySelectorAll("video")];
const segments = payload.segments.map(([file, from, seconds, t, rate]) => ({ video: videos[file], from, seconds, t, rate }));
const played = segments.filter((segment) => segment.t !== null);

const film = played.length && {
  // Where the page last sent the video. Until it moves on, the chosen moment stands, recorded or not.
  sent: 0,
  showing: () => videos.find((video) => !video.hidden),
  show(video) {
    const playing = !this.showing().paused;
    for (const other of videos) {
      other.hidden = other !== video;
      if (other.hidden) other.pause();
    }
    byId("missing").hidden = !video.error;
    if (playing && video.paused) this.play(video);
  },
  // A later seek or pause rejects the promise, and that is no fault.
  play: (video) => video.play().catch(() => {}),
  // Says whether that moment was recorded.
  seek(t) {
    const within = (segment) => Math.min(Math.max(t, segment.t), segment.t + segment.seconds * segment.rate);
    const nearest = played.reduce((a, b) => (Math.abs(within(b) - t) <= Math.abs(within(a) - t) ? b : a));
    this.show(nearest.video);
    nearest.video.currentTime = this.sent = nearest.from + (within(nearest) - nearest.t) / nearest.rate;
    return Math.abs(within(nearest) - t) < 0.5;
  },
  // Calls back with the run time on screen, whenever the viewer or the playing moves it.
  follow(callback) {
    videos.forEach((video, index) => {
      video.addEventListener("timeupdate", () => {
        if (video.hidden || Math.abs(video.currentTime - this.sent) < 0.02) return;
        this.sent = NaN;
        const segment = segments.findLast((one) => one.video === video && one.from <= video.currentTime + 0.001);
        if (segment && segment.t !== null) callback(segment.t + (video.currentTime - segment.from) * segment.rate);
      });
      video.addEventListener("ended", () => {
        const next = videos[index + 1];
        // A seek to the very end also ends a video.
        if (!next || !Number.isNaN(this.sent)) return;
        this.show(next);
        next.currentTime = 0;
        this.play(next);
      });
      video.addEventListener("error", () => this.show(this.showing()));
    });
    this.show(videos[0]);
    byId("missing").addEventListener("change", ({ target }) => {
      this.showing().src = URL.createObjectURL(target.files[0]);
      byId("missing").hidden = true;
    });
  },
};
