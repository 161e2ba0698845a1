// The time slider. It steps through the days that have articles, so a stray date costs it no room.

import { element } from "./elements.js";

const BARS = 90;
const FRAMES = 48; // in a whole play, each a third of a window after the last
const FRAME_TIME = 350; // milliseconds

export class Slider {
  days = [];

  // `onMove` draws the period, and `onSettle` gets its first and last day, or null for an open end.
  constructor(root, onMove, onSettle) {
    Object.assign(this, { root, onMove, onSettle });
    [this.from, this.to] = root.querySelectorAll("input");
    this.button = root.querySelector("button");
    this.button.onclick = () => (this.playing ? this.pause() : this.#play());
    for (const handle of [this.from, this.to]) {
      handle.oninput = () => {
        this.#stop();
        const [first, last] = [+this.from.value, +this.to.value];
        this.#set(...(first <= last ? [first, last] : [+handle.value, +handle.value]));
        onMove();
      };
      handle.onchange = () => this.#settle();
    }
  }

  // `given` holds the first and the last day of the selection, each of which may be null.
  show(days, given) {
    if (days === this.days && `${given}` === `${this.given}`) return;
    this.#stop();
    Object.assign(this, { days, given });
    this.root.hidden = days.length < 2;
    this.from.max = this.to.max = days.length - 1;
    const [since, until] = given;
    const before = (day) => days.filter((own) => own < day).length;
    const upTo = (day) => days.filter((own) => own <= day).length;
    this.#set(since ? before(since) : 0, (until ? upTo(until) : days.length) - 1);
    this.isOpen = !since && !until;
  }

  // An article with no date is on day -1, which only the whole period holds.
  holds(day) {
    return this.isOpen || (day >= this.first && day <= this.last);
  }

  // Bars for the number of articles on each day.
  drawVolume(counts) {
    const bars = new Float32Array(Math.min(BARS, counts.length));
    const bar = (day) => Math.floor((day * bars.length) / counts.length);
    const widths = new Float32Array(bars.length);
    counts.forEach((count, day) => ((bars[bar(day)] += count), widths[bar(day)]++));
    const heights = [...bars].map((count, index) => count / widths[index]);
    const most = Math.max(...heights) || 1;
    const d = heights.map((height, index) => `M${index + 0.1} 1v${-height / most}h0.8V1z`).join("");
    const chart = this.root.querySelector("svg");
    chart.setAttribute("viewBox", `0 0 ${bars.length} 1`);
    chart.replaceChildren(element("path", { d }));
  }

  pause() {
    if (!this.playing) return;
    this.#stop();
    this.#settle();
  }

  close() {
    this.#stop();
  }

  #set(first, last) {
    const end = this.days.length - 1;
    Object.assign(this, { first, last, isOpen: first === 0 && last === end });
    [this.from.value, this.to.value] = [first, last];
    const [since, until] = [this.days[this.from.value], this.days[this.to.value]];
    [this.from.ariaValueText, this.to.ariaValueText] = [since, until];
    const period = first > last ? "No articles then" : `${since} to ${until}`;
    this.root.querySelector("output").textContent = period;
    this.root.style.setProperty("--from", first / end);
    this.root.style.setProperty("--to", last / end);
  }

  #settle() {
    const isEnd = this.last === this.days.length - 1;
    this.onSettle(this.first ? this.days[this.first] : null, isEnd ? null : this.days[this.last]);
  }

  // A chosen period moves on from where it is. The whole one plays from the start.
  #play() {
    const count = this.days.length;
    const chosen = !this.isOpen && this.first <= this.last;
    const length = chosen ? this.last - this.first + 1 : Math.ceil((3 * count) / FRAMES);
    const step = Math.max(1, Math.round(Math.min(length / 3, count / FRAMES)));
    const frame = (first) => {
      const done = first + length - step >= count;
      this.#set(...(done ? [0, count - 1] : [first, Math.min(first + length, count) - 1]));
      this.onMove();
      if (done) this.pause();
      else this.playing = setTimeout(frame, FRAME_TIME, first + step);
    };
    this.#mark(true);
    frame(chosen && this.last < count - 1 ? this.first : 0);
  }

  #stop() {
    clearTimeout(this.playing);
    this.playing = null;
    this.#mark(false);
  }

  #mark(playing) {
    this.button.ariaPressed = playing;
    this.button.ariaLabel = this.button.title = playing ? "Pause" : "Play the period through";
  }
}
