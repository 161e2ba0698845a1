// Which part of the map shows. The map is the unit square, with y upwards.
// The view is kept after the "#" of the address, where changing it asks nothing of the server.

const MARGIN = 18; // pixels around the whole map
const FURTHEST = 0.8;
const NEAREST = 400;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Camera {
  x = 0.5;
  y = 0.5;
  zoom = 1;
  width = 1;
  height = 1;

  // Pixels for each unit of the map.
  get across() {
    return (this.width - 2 * MARGIN) * this.zoom;
  }

  get down() {
    return (this.height - 2 * MARGIN) * this.zoom;
  }

  toScreen(x, y) {
    return [this.width / 2 + (x - this.x) * this.across, this.height / 2 - (y - this.y) * this.down];
  }

  toMap(left, top) {
    return [
      this.x + (left - this.width / 2) / this.across,
      this.y - (top - this.height / 2) / this.down,
    ];
  }

  shows(left, top) {
    return left >= 0 && left < this.width && top >= 0 && top < this.height;
  }

  look(x, y, zoom) {
    [this.x, this.y] = [clamp(x, 0, 1), clamp(y, 0, 1)];
    this.zoom = clamp(zoom, FURTHEST, NEAREST);
  }

  pan(right, down) {
    this.look(this.x - right / this.across, this.y + down / this.down, this.zoom);
  }

  // The place under the given pixel stays there.
  zoomBy(factor, left = this.width / 2, top = this.height / 2) {
    const held = this.toMap(left, top);
    this.look(this.x, this.y, this.zoom * factor);
    const [nowLeft, nowTop] = this.toScreen(...held);
    this.pan(left - nowLeft, top - nowTop);
  }

  copy() {
    return Object.assign(new Camera(), this);
  }

  readAddress() {
    const view = location.hash.match(/^#view=(.*)/)?.[1].split(",").map(Number);
    this.look(...(view?.length === 3 && view.every(Number.isFinite) ? view : [0.5, 0.5, 1]));
  }

  writeAddress() {
    const view = [this.x, this.y, this.zoom].map((value) => +value.toFixed(5)).join(",");
    const url = new URL(location.href);
    url.hash = view === "0.5,0.5,1" ? "" : `view=${view}`;
    history.replaceState(history.state, "", url);
  }
}
