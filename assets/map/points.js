// The articles in view, drawn by Plotly. The more crowded a place, the smaller and fainter its points.

const CELL = 12; // pixels. A point's crowd is the number of points in the nine cells around it.
// In a crowd each class is dealt into several traces, so that none covers the rest.
const TRACES = 12;
// By the crowd. Plotly is several times slower with an opacity for each point.
const OPACITIES = [0.85, 0.7, 0.5];
const FAINT = { color: "#8d93a1", line: { width: 0 } };

// The articles on the screen: those that are `lit`, those that are `dim`, and the pixels of each.
export function inView({ xs, ys }, camera, isDrawn, isLit) {
  const [lefts, tops] = [new Float32Array(xs.length), new Float32Array(xs.length)];
  const [left, top] = camera.toScreen(0, 0);
  const { across, down } = camera;
  const view = { lit: [], dim: [], lefts, tops, camera: camera.copy() };
  for (let row = 0; row < xs.length; row++) {
    lefts[row] = left + xs[row] * across;
    tops[row] = top - ys[row] * down;
    if (camera.shows(lefts[row], tops[row]) && isDrawn(row)) {
      (isLit(row) ? view.lit : view.dim).push(row);
    }
  }
  return view;
}

// The row nearest to a pixel, or -1 if none is within reach.
export function nearest({ lefts, tops }, rows, [left, top], reach) {
  let [best, least] = [-1, reach ** 2];
  for (const row of rows) {
    const square = (lefts[row] - left) ** 2 + (tops[row] - top) ** 2;
    if (square < least) [best, least] = [row, square];
  }
  return best;
}

function crowds({ lefts, tops, camera }, rows) {
  const columns = Math.ceil(camera.width / CELL) + 2;
  const counts = new Int32Array(columns * (Math.ceil(camera.height / CELL) + 2));
  const cell = (row) => (((tops[row] / CELL) | 0) + 1) * columns + ((lefts[row] / CELL) | 0) + 1;
  for (const row of rows) counts[cell(row)]++;
  const line = (at) => counts[at - 1] + counts[at] + counts[at + 1];
  return (row) => line(cell(row) - columns) + line(cell(row)) + line(cell(row) + columns);
}

const sizeIn = (crowd) => Math.max(2.4, Math.min(8, 11 * crowd ** -0.25));
const levelIn = (crowd) => (crowd < 30 ? 0 : crowd < 250 ? 1 : 2);

function each(rows, value) {
  const values = new Float32Array(rows.length);
  for (let index = 0; index < rows.length; index++) values[index] = value(rows[index]);
  return values;
}

function trace(view, rows, marker) {
  const [x, y] = [each(rows, (row) => view.lefts[row]), each(rows, (row) => view.tops[row])];
  return { type: "scattergl", mode: "markers", x, y, marker };
}

function litTraces(view, codes, { classes, ordered }, ink) {
  const crowd = crowds(view, view.lit);
  const deals = ordered ? 1 : Math.ceil(TRACES / classes.length);
  const hands = new Map();
  for (const row of view.lit) {
    const level = levelIn(crowd(row));
    const hand = (level * deals + (level ? row % deals : 0)) * classes.length + codes[row];
    if (!hands.has(hand)) hands.set(hand, []);
    hands.get(hand).push(row);
  }
  const guesses = view.lit.filter((row) => classes[codes[row]].guessed).length;
  const labelsAreFew = guesses > 0.9 * view.lit.length;
  const traces = [...hands].sort(([a], [b]) => a - b).map(([, rows]) => {
    const { colour, guessed } = classes[codes[rows[0]]];
    // Among guesses, a label is solid and has a rim.
    const rimmed = !guessed && guesses > 0;
    const size = each(rows, (row) => sizeIn(crowd(row)) + (rimmed && labelsAreFew ? 2.5 : 0));
    const opacity = rimmed ? 1 : OPACITIES[levelIn(crowd(rows[0]))];
    const line = { color: ink, width: rimmed ? (labelsAreFew ? 1 : 0.4) : 0 };
    return trace(view, rows, { color: colour, size, opacity, line });
  });
  return traces.sort((a, b) => a.marker.line.width - b.marker.line.width);
}

export function draw(Plotly, plot, view, codes, colouring, ink) {
  const { width, height } = view.camera;
  const crowd = (3000 * view.dim.length) / (width * height); // about a usual point's
  const opacity = Math.max(0.05, Math.min(0.25, 1.25 / Math.sqrt(crowd)));
  const faint = { ...FAINT, size: Math.min(4, sizeIn(crowd)), opacity };
  const traces = [trace(view, view.dim, faint), ...litTraces(view, codes, colouring, ink)];
  const layout = {
    width,
    height,
    margin: { l: 0, r: 0, t: 0, b: 0 },
    xaxis: { visible: false, range: [0, width] },
    yaxis: { visible: false, range: [height, 0] },
    showlegend: false,
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
  };
  return Plotly.react(plot, traces, layout, { staticPlot: true, plotGlPixelRatio: devicePixelRatio });
}
