for (const source of document.querySelectorAll("script.figure")) {
  const figure = JSON.parse(source.textContent);
  const isMap = figure.layout.dragmode === "pan";
  Plotly.newPlot(source.previousElementSibling, figure.data, figure.layout, {
    responsive: true, displaylogo: false, showSendToCloud: false,
    displayModeBar: isMap ? "hover" : false, modeBarButtonsToRemove: ["select2d", "lasso2d"],
  });
}
// Paper is narrower than the screen, and the browser would not wait for a chart to be drawn again.
const PAPER = 660;
addEventListener("beforeprint", () => {
  const scale = Math.min(PAPER / document.querySelector("h1").offsetWidth, 1);
  for (const plot of document.querySelectorAll(".js-plotly-plot")) {
    Object.assign(plot.style, { width: `${plot.offsetWidth}px`, zoom: scale });
  }
});
addEventListener("afterprint", () => {
  for (const plot of document.querySelectorAll(".js-plotly-plot")) {
    Object.assign(plot.style, { width: "", zoom: "" });
  }
});
