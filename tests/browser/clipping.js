// The texts on the screen that are cut off or printed over another, each with what is wrong.
() => {
  const SLACK = 2; // pixels
  const faults = new Set();
  const report = (what, text) => faults.add(`${what}: ${text.trim().slice(0, 60)}`);
  const shows = (element) =>
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const main = document.querySelector("[data-testid=stMain]");

  for (const box of [...main.querySelectorAll("input[role=combobox]")].filter(shows)) {
    // A select box's frame shows its value, wrapped.
    const shown = box.parentElement.dataset.value === box.value ? box.parentElement : box;
    if (shown.scrollWidth > shown.clientWidth + SLACK || shown.scrollHeight > shown.clientHeight + SLACK)
      report("cut in its box", box.value);
    if (box.getBoundingClientRect().right > innerWidth) report("off the screen", box.value);
  }

  const printed = [];
  const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode, element = node.parentElement;
    // Formulas and tables have unseen twins for screen readers.
    if (!node.data.trim() || !shows(element) || element.closest(".katex-mathml, canvas, textarea, [data-testid=stIconMaterial]")) continue;
    if (element.closest(".nl-row > :first-child")) continue; // two lines and "…", which a click opens
    if (element.closest("svg") && node.data.endsWith("…")) report("shortened", node.data);
    const range = document.createRange();
    range.selectNodeContents(node);
    const own = range.getBoundingClientRect();
    let cut = false, scrolls = false;
    for (let frame = element; frame && !cut && !scrolls; frame = frame.parentElement) {
      const style = getComputedStyle(frame), edge = frame.getBoundingClientRect();
      if (style.overflowX === "visible" || style.display === "inline") continue;
      if (edge.width <= 1) scrolls = true; // for screen readers only
      else if (own.left < edge.left - SLACK || own.right > edge.right + SLACK) cut = true;
      else if (frame === main) break;
      else if (own.top < edge.top - 2 * SLACK || own.bottom > edge.bottom + 2 * SLACK)
        /auto|scroll/.test(style.overflowY) ? (scrolls = true) : (cut = true);
    }
    if (cut) report("cut", node.data);
    else if (!scrolls && !element.closest(".katex, [transform*='rotate(3'], [transform*='rotate(-3']"))
      for (const line of range.getClientRects()) printed.push([line, node]);
  }

  // An open article on a phone, the buttons under a preview and the map's tip hide what is behind them.
  const sheetOf = (node) => node.parentElement.closest("[class*=st-key-article-], .st-key-destination, .nl-tip");
  printed.forEach(([one, first], index) => {
    for (const [other, second] of printed.slice(index + 1)) {
      const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
      const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
      if (sheetOf(first) !== sheetOf(second)) continue;
      if (first !== second && across > SLACK && down > 0.4 * Math.min(one.height, other.height))
        report("overprinted", `${first.data.slice(0, 28)} / ${second.data}`);
    }
  });
  return [...faults];
}
