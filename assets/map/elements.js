// Building the page's elements. Text is only ever added as text.

const SVG = new Set(["line", "circle", "polygon", "path"]);

export function element(tag, attributes = {}, ...children) {
  const made = SVG.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export const line = (kind, [x1, y1], [x2, y2]) => element("line", { class: kind, x1, y1, x2, y2 });
export const circle = (kind, [cx, cy], r) => element("circle", { class: kind, cx, cy, r });
