// One user action is one entry in the browser's history.
//
// Streamlit adds an entry for every change to the address, so a click that changes page and then
// fills in a default would take two presses of Back. Here only the first change after an action
// adds an entry, and the later ones amend it. The part after "#", where the map keeps its zoom,
// stays for as long as the page and the project do.
(() => {
  if (Object.hasOwn(history, "pushState")) return;
  let acted = false;
  for (const action of ["pointerdown", "keydown", "drop"]) {
    addEventListener(action, () => (acted = true), true);
  }
  addEventListener("popstate", () => (acted = false));

  const place = (url) => `${url.pathname} ${url.searchParams.get("project")}`;
  history.pushState = (state, title, address) => {
    const [last, next] = [new URL(location.href), new URL(address, location.href)];
    if (place(last) === place(next)) next.hash ||= last.hash;
    History.prototype[acted ? "pushState" : "replaceState"].call(history, state, title, next);
    acted = false;
  };
})();
