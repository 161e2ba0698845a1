// The map, which stays alive in the browser while the page around it reruns.
//
// Each rerun hands it a few small values and the names of its large parts. A part is named after
// its content, so only what has changed is fetched. What the user does goes back as an action.

import { annotate, showTip } from "./annotations.js";
import { Camera } from "./camera.js";
import { circle, element } from "./elements.js";
import { listen } from "./gestures.js";
import { Legend } from "./legend.js";
import { savePicture } from "./picture.js";
import { draw, inView, nearest } from "./points.js";
import { Slider } from "./slider.js";

const ARRAYS = {
  xs: Float32Array,
  ys: Float32Array,
  days: Int32Array,
  topics: Int32Array,
  stories: Int32Array,
  codes: Int32Array,
  chosen: Uint8Array,
};
const REST = 120; // milliseconds after the last move, when the map is drawn afresh
const PHONE = "(max-width: 640px)";
const file = (name) => new URL(name, import.meta.url);
let plotly;

function loadPlotly(name) {
  return (plotly ??= new Promise((resolve, reject) => {
    const onload = () => resolve(window.Plotly);
    const onerror = () => {
      plotly = null;
      reject(new Error("Plotly could not be fetched."));
    };
    document.head.append(Object.assign(element("script", { src: file(name) }), { onload, onerror }));
  }));
}

class LiveMap {
  camera = new Camera();
  fetched = new Map();
  lassoIsArmed = false;

  constructor(root) {
    this.root = root;
    this.stage = this.find(".nl-stage");
    this.legend = new Legend(this.find(".nl-legend"), (hide) => {
      this.redraw();
      this.send({ hide });
    });
    const onSettle = (since, until) => this.send({ period: [since, until] });
    this.slider = new Slider(this.find(".nl-slider"), () => this.redraw(), onSettle);
    this.find(".nl-in").onclick = () => this.move((camera) => camera.zoomBy(2));
    this.find(".nl-out").onclick = () => this.move((camera) => camera.zoomBy(0.5));
    this.find(".nl-whole").onclick = () => this.move((camera) => camera.look(0.5, 0.5, 1));
    this.find(".nl-arm").onclick = () => this.arm(!this.lassoIsArmed);
    this.find(".nl-save").onclick = () => {
      const shown = this.data.colouring.classes.filter(({ name }) => !this.legend.hidden.has(name));
      savePicture(this.stage, shown);
    };
    listen(this.stage, this);
    // A browser may take the graphics away, as after sleep, which would leave the names alone.
    this.stage.addEventListener("webglcontextlost", () => setTimeout(this.startAgain, 500), true);
    this.camera.readAddress();
    addEventListener("popstate", this.goBack);
    this.resizes = new ResizeObserver(() => {
      this.fillWindow();
      this.redraw();
    });
    this.resizes.observe(this.stage);
  }

  find = (selector) => this.root.querySelector(selector);

  goBack = () => {
    this.camera.readAddress();
    this.stopWaiting();
    this.redraw();
  };

  startAgain = () => {
    this.Plotly.purge(this.find(".nl-plot"));
    this.drawn = null;
    this.redraw();
  };

  close = () => {
    this.view = this.latest = null;
    this.stopWaiting();
    removeEventListener("popstate", this.goBack);
    this.resizes.disconnect();
    this.slider.close();
    this.Plotly?.purge(this.find(".nl-plot"));
  };

  fillWindow() {
    const page = this.root.closest("[data-testid=stMainBlockContainer]");
    if (!page) return; // Leaving the page is a resize too.
    const above = this.root.getBoundingClientRect().top - page.getBoundingClientRect().top;
    document.body.style.setProperty("--above-map", `${above}px`);
  }

  fetch(part, name) {
    if (this.fetched.get(part)?.name !== name) {
      const content = fetch(file(name)).then(async (reply) => {
        if (!reply.ok) throw new Error(`The map's ${part} could not be fetched.`);
        return part in ARRAYS ? new ARRAYS[part](await reply.arrayBuffer()) : reply.json();
      });
      this.fetched.set(part, { name, content });
      content.catch(() => this.fetched.delete(part));
    }
    return this.fetched.get(part).content;
  }

  async update(data, send) {
    // Another article is read from its top, wherever the link to it was.
    if (data.ring[0] !== this.latest?.ring[0]) document.querySelector(".st-key-beside")?.scroll(0, 0);
    Object.assign(this, { latest: data, send });
    this.fillWindow();
    this.root.classList.remove("nl-failed");
    try {
      await this.load(data);
    } catch (error) {
      if (this.latest !== data) return;
      console.error(error);
      this.root.classList.add("nl-failed");
    }
  }

  async load(data) {
    const { headlines, ...needed } = data.parts;
    const fetching = Object.entries(needed).map(async ([part, name]) => [
      part,
      await this.fetch(part, name),
    ]);
    const [Plotly, ...parts] = await Promise.all([loadPlotly(data.plotly), ...fetching]);
    if (this.latest !== data) return;
    const sameHeadlines = headlines === this.data?.parts.headlines;
    const moved = data.ring[0] !== this.data?.ring[0];
    this.parts = { ...Object.fromEntries(parts), headlines: sameHeadlines && this.parts.headlines };
    Object.assign(this, { Plotly, data, ring: data.ring });
    this.legend.show(data.colouring, data.hidden);
    this.slider.show(this.parts.calendar, data.period);
    this.redraw();
    if (moved && data.ring.length) this.bringIntoView(data.ring[0]);
    if (this.parts.headlines) return;
    // The headlines are most of the bytes, and the first drawing does not need them.
    const texts = await this.fetch("headlines", headlines);
    if (this.latest !== data) return;
    this.parts.headlines = texts;
    this.annotate();
  }

  // Plotly draws the points again only if something that they depend on has changed.
  redraw() {
    if (!this.parts || !this.stage.clientWidth) return;
    const { camera, parts, data, slider } = this;
    [camera.width, camera.height] = [this.stage.clientWidth, this.stage.clientHeight];
    const ink = getComputedStyle(this.stage).color;
    const isHidden = data.colouring.classes.map(({ name }) => this.legend.hidden.has(name));
    const period = [slider.first, slider.last, slider.isOpen];
    const state = JSON.stringify([camera, data.parts, data.colouring, isHidden, period, ink]);
    if (state !== this.drawn) {
      const isDrawn = (row) => !isHidden[parts.codes[row]];
      const isLit = (row) => parts.chosen[row] && slider.holds(parts.days[row]);
      this.drawn = state;
      this.view = inView(parts, camera, isDrawn, isLit);
      this.count(isDrawn);
      draw(this.Plotly, this.find(".nl-plot"), this.view, parts.codes, data.colouring, ink);
    }
    this.find(".nl-sheet").style.transform = "";
    this.annotate();
    this.root.dataset.lit = this.view.lit.length;
  }

  // The selection's share of all the articles, and its volume on each day.
  count(isDrawn) {
    const { chosen, days, calendar } = this.parts;
    const volume = new Int32Array(calendar.length);
    let lit = 0;
    for (let row = 0; row < chosen.length; row++) {
      if (!chosen[row]) continue;
      lit += this.slider.holds(days[row]);
      if (days[row] >= 0 && isDrawn(row)) volume[days[row]]++;
    }
    this.litShare = lit / chosen.length;
    this.slider.drawVolume(volume);
  }

  pixel = (row) => [this.view.lefts[row], this.view.tops[row]];

  annotate() {
    if (!this.view) return;
    annotate(this.root, this.parts, this.view, this.litShare, this.ring.map(this.pixel));
  }

  // While the map moves, the last drawing is slid and stretched, which is quick at any size.
  move(change) {
    if (!this.view) return;
    change(this.camera);
    const drawn = this.view.camera;
    const [left, top] = this.camera.toScreen(...drawn.toMap(0, 0));
    const scale = this.camera.zoom / drawn.zoom;
    this.find(".nl-sheet").style.transform = `translate(${left}px, ${top}px) scale(${scale})`;
    this.hover(null);
    clearTimeout(this.resting);
    this.resting = setTimeout(() => this.rest(), REST);
  }

  stopWaiting() {
    clearTimeout(this.resting);
    this.resting = null;
  }

  rest() {
    this.stopWaiting();
    this.camera.writeAddress();
    this.redraw();
  }

  bringIntoView(row) {
    if (!this.view) return;
    if (matchMedia(PHONE).matches) this.root.scrollIntoView(); // clear of the article
    if (this.camera.shows(...this.pixel(row))) return;
    this.move((camera) => camera.look(this.parts.xs[row], this.parts.ys[row], camera.zoom));
  }

  // The article at a pixel. A lit one wins over a dim one.
  pick(at, reach) {
    if (!this.view) return -1;
    const lit = nearest(this.view, this.view.lit, at, reach);
    return lit >= 0 ? lit : nearest(this.view, this.view.dim, at, reach);
  }

  hover(at, reach) {
    const row = at && !this.resting ? this.pick(at, reach) : -1;
    if (row < 0 || !this.parts.headlines) return showTip(this.root, null);
    const { headlines, calendar, days, codes } = this.parts;
    const facts = [calendar[days[row]], this.data.colouring.classes[codes[row]].name];
    showTip(this.root, this.pixel(row), reach, headlines[row], facts.filter(Boolean));
  }

  click(at, reach) {
    if (this.resting) this.rest();
    const row = this.pick(at, reach);
    if (row < 0 || row === this.ring[0]) return;
    this.ring = [row];
    this.annotate();
    this.send({ open: row });
  }

  arm(armed) {
    this.find(".nl-arm").ariaPressed = this.lassoIsArmed = armed;
  }

  // Shows the lasso that is being drawn, or with null none.
  trace(path) {
    const shapes = path ? [circle("", path[0], 14), element("polygon", { points: path.join(" ") })] : [];
    this.find(".nl-lasso").replaceChildren(...shapes);
    if (path) this.slider.pause();
  }

  lasso(path) {
    this.arm(false);
    this.send({ lasso: path.map((at) => this.camera.toMap(...at)) });
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".nl-map");
  if (root.isConnected) {
    root.live ??= new LiveMap(root);
    root.live.update(data, (action) => setTriggerValue("action", action));
  }
  // Streamlit also cleans up after a call that a later one has overtaken, while the map lives on.
  return () => root.isConnected || root.live?.close();
}
