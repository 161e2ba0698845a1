// Mouse, finger and keyboard on the map, with no change of tool.
//
// A click or a tap opens, a drag pans, the wheel or a pinch zooms. A drag is a lasso when Shift or
// the right button is down, when it starts with a pause, or when `map.lassoIsArmed`.

const SLACK = { mouse: 4, pen: 6, touch: 10 }; // pixels that a click may wander
const REACH = { mouse: 10, pen: 14, touch: 22 }; // how far from a point it may land
const PAUSE = 400; // milliseconds
const KEYS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const middle = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

export function listen(stage, map) {
  const pointers = new Map();
  let press = null; // where the first pointer went down, and what it has become since

  const place = (event) => {
    const box = stage.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };

  function pinch(from, to, other) {
    const [before, after] = [middle(from, other), middle(to, other)];
    map.move((camera) => {
      camera.pan(after[0] - before[0], after[1] - before[1]);
      camera.zoomBy(apart(to, other) / Math.max(apart(from, other), 1), ...after);
    });
  }

  stage.onpointerdown = (event) => {
    const at = place(event);
    stage.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, at);
    if (pointers.size > 1) {
      Object.assign(press, { moved: true, lasso: false });
      return map.trace(null);
    }
    const lasso = event.shiftKey || event.button === 2 || map.lassoIsArmed;
    const own = (press = { path: [at], began: event.timeStamp, moved: false, lasso });
    setTimeout(() => {
      if (press !== own || own.moved) return;
      map.trace(own.path);
      map.hover(at, REACH[event.pointerType]);
    }, PAUSE);
  };

  stage.onpointermove = (event) => {
    const [from, at] = [pointers.get(event.pointerId), place(event)];
    if (!from) return map.hover(at, REACH[event.pointerType]);
    if (!press.moved) {
      if (apart(at, press.path[0]) < SLACK[event.pointerType]) return;
      press.moved = true;
      press.lasso ||= event.timeStamp - press.began > PAUSE;
      map.hover(null);
    }
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, at);
    if (other) return pinch(from, at, other);
    if (!press.lasso) {
      map.trace(null);
      return map.move((camera) => camera.pan(at[0] - from[0], at[1] - from[1]));
    }
    press.path.push(at);
    map.trace(press.path);
  };

  stage.onpointerup = stage.onpointercancel = (event) => {
    if (!pointers.delete(event.pointerId) || pointers.size) return;
    const { path, moved, lasso } = press;
    press = null;
    map.trace(null);
    if (event.type === "pointercancel") return;
    if (!moved) map.click(path[0], REACH[event.pointerType]);
    else if (lasso && path.length > 2) map.lasso(path);
  };

  stage.onpointerleave = () => map.hover(null);
  stage.oncontextmenu = (event) => event.preventDefault();

  stage.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // A pinch on a touchpad arrives as a slow wheel with Ctrl down.
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
      map.move((camera) => camera.zoomBy(Math.exp(-pixels / 400), ...place(event)));
    },
    { passive: false },
  );

  stage.onkeydown = (event) => {
    const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || !(factor || event.key in KEYS)) return;
    event.preventDefault();
    map.move((camera) => (factor ? camera.zoomBy(factor) : camera.pan(...KEYS[event.key])));
  };
}
