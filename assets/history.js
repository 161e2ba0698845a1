// One user action is one entry in the browser's history.
//
// Streamlit adds an entry for every change to the address, so a click that changes page and then
// fills in a default would take two presses of Back. Here only the first change after an action
// adds an entry, and the later ones amend it. The part after "#", where the map keeps its zoom,
// stays for as long as the page, the project and the run do.
function mendHistory() {
  let acted = false;
  for (const action of ["pointerdown", "keydown", "drop"]) {
    addEventListener(action, () => (acted = true), true);
  }
  addEventListener("popstate", () => (acted = false));

  const place = (url) => `${url.pathname} ${["project", "run"].map((name) => url.searchParams.get(name))}`;
  history.pushState = (state, title, address) => {
    const [last, next] = [new URL(location.href), new URL(address, location.href)];
    if (place(last) === place(next)) next.hash ||= last.hash;
    History.prototype[acted ? "pushState" : "replaceState"].call(history, state, title, next);
    acted = false;
  };
}

// On a phone the menu covers the page, so it closes when a page is chosen.
function closeMenu(event) {
  if (innerWidth > 768 || !event.target.closest(".st-key-menu a")) return;
  document.querySelector("[data-testid=stSidebarCollapseButton] button").click();
}

// A link to the same page, or the next part of a list, starts at its top as another page would.
function scrollBack({ target }) {
  if (target.closest("[data-testid=stPageLink-NavLink]")) {
    document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
  }
  const list = target.closest("[data-testid=stPagination] button")?.closest(".stVerticalBlock");
  if (list?.getBoundingClientRect().top < 0) list.scrollIntoView();
}

export default function ({ data, setTriggerValue }) {
  if (!Object.hasOwn(history, "pushState")) mendHistory();
  addEventListener("click", closeMenu);
  addEventListener("click", scrollBack, true);
  if (data.awaited) setTriggerValue("ready", true);
}
