// What is drawn over the points: names, the open article's ties, and the headline under the pointer.

import { circle, element, line } from "./elements.js";
import { FONTS, placeNames } from "./names.js";

const ruler = new OffscreenCanvas(1, 1).getContext("2d");
const within = (value, low, length) => Math.min(Math.max(value, low), low + length);

// `ring` holds the pixels of the open article and then of its neighbours.
export function annotate(root, parts, view, litShare, ring) {
  const family = getComputedStyle(root).fontFamily;
  const measure = (kind, text) => {
    ruler.font = `${FONTS[kind]} ${family}`;
    return ruler.measureText(text).width;
  };
  const tools = root.querySelector(".nl-tools");
  const keepClear = [
    [tools.offsetLeft, tools.offsetTop, tools.offsetWidth, tools.offsetHeight],
    ...ring.map(([left, top]) => [left - 10, top - 10, 20, 20]),
  ];
  const [written, leaders] = [[], []];
  for (const { kind, own, text, at, box } of placeNames(parts, view, litShare, keepClear, measure)) {
    const [left, top, width, height] = box;
    const edge = [within(at[0], left, width), within(at[1], top, height)];
    if (Math.hypot(edge[0] - at[0], edge[1] - at[1]) > 4) leaders.push(line("nl-leader", at, edge));
    const font = `${FONTS[kind]}/${height}px ${family}`;
    const style = `left: ${left}px; top: ${top}px; width: ${width}px; font: ${font}`;
    written.push(element("span", { class: `nl-${kind}${own ? " nl-own" : ""}`, style }, text));
  }
  root.querySelector(".nl-names").replaceChildren(...written);
  root.querySelector(".nl-marks").replaceChildren(
    ...leaders,
    ...ring.slice(1).flatMap((end) => [line("nl-tie", ring[0], end), circle("nl-tie", end, 4.5)]),
    ...ring.slice(0, 1).map((at) => circle("nl-open", at, 10)),
  );
}

// Shows a headline `clear` pixels from its point, or with a null point none.
export function showTip(root, at, clear, headline, facts) {
  const [stage, tip] = [root.querySelector(".nl-stage"), root.querySelector(".nl-tip")];
  stage.classList.toggle("nl-over", at !== null);
  root.querySelector(".nl-hovered").replaceChildren(...(at ? [circle("", at, 6)] : []));
  tip.hidden = !at;
  if (!at) return;
  tip.replaceChildren(headline, element("div", { class: "nl-quiet" }, facts.join(" · ")));
  const left = within(at[0] - tip.offsetWidth / 2, 0, stage.clientWidth - tip.offsetWidth);
  const above = at[1] - tip.offsetHeight - clear - 4;
  tip.style.translate = `${left}px ${above < 0 ? at[1] + clear + 4 : above}px`;
}
