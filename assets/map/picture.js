// Saving the map as it shows, with its names and its legend, as a PNG file.

import { element } from "./elements.js";

const SCALE = 2;
const LINE = 22; // pixels

export function savePicture(stage, classes) {
  const { color, fontFamily } = getComputedStyle(stage);
  const [width, height] = [stage.clientWidth, stage.clientHeight];
  const canvas = element("canvas");
  const pen = canvas.getContext("2d");
  const font = (pen.font = `12px ${fontFamily}`);
  let [left, top] = [10, height + LINE / 2];
  const legend = classes.map((own) => {
    const length = pen.measureText(own.name).width + 30;
    if (left > 10 && left + length > width) [left, top] = [10, top + LINE];
    return { ...own, left: (left += length) - length, top };
  });

  [canvas.width, canvas.height] = [SCALE * width, SCALE * (top + LINE)];
  pen.scale(SCALE, SCALE);
  pen.fillStyle = pen.strokeStyle = getComputedStyle(stage).getPropertyValue("--paper");
  pen.fillRect(0, 0, width, top + LINE);
  pen.drawImage(stage.querySelector(".gl-canvas-context"), 0, 0, width, height);
  Object.assign(pen, { textBaseline: "middle", lineWidth: 4, lineJoin: "round", fillStyle: color });
  for (const name of stage.querySelectorAll(".nl-names span")) {
    const at = [name.offsetLeft + 4, name.offsetTop + name.offsetHeight / 2];
    pen.font = name.style.font;
    pen.strokeText(name.textContent, ...at);
    pen.fillText(name.textContent, ...at);
  }
  pen.font = font;
  for (const own of legend) {
    pen.fillStyle = own.colour;
    pen.fillRect(own.left, own.top - 5, 10, 10);
    pen.fillStyle = color;
    pen.fillText(own.name, own.left + 15, own.top);
  }
  element("a", { href: canvas.toDataURL(), download: "map.png" }).click();
}
