// What Plotly leaves undone on a map. Streamlit draws a changed figure afresh, so this plays each
// scene only once, and gives the new drawing the old one's frame, zoom, tool and selection.
export default function ({ data, setTriggerValue }) {
  const state = (window.tenshotMap ??= {});
  state.pick = (rows) => setTriggerValue("picked", rows);
  const look = () => {
    const plot = document.querySelector(".st-key-map .js-plotly-plot");
    if (!plot?._fullLayout || !plot._transitionData?._frames.length) return;
    if (!plot.isAdopted) adopt(plot, state);
    highlight(plot, data.selected);
  };
  clearInterval(state.timer);
  const timer = (state.timer = setInterval(look, 120));
  return () => clearInterval(timer);
}

function adopt(plot, state) {
  const scene = plot.layout.meta;
  plot.isAdopted = true;
  listen(plot, state);
  arrangeNames(plot);
  if (scene && scene === state.scene) return restore(plot, state);
  Object.assign(state, { scene, frame: null, view: {} });
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) {
    plot.querySelector(".updatemenu-button")?.dispatchEvent(new MouseEvent("click"));
  }
}

async function restore(plot, { frame, view }) {
  const active = plot.layout.sliders[0].steps.findIndex((step) => step.label === frame);
  if (active > 0) {
    const atOnce = { mode: "immediate", frame: { duration: 0 }, transition: { duration: 0 } };
    await Plotly.animate(plot, [frame], atOnce);
  }
  const message = plot.data.find(({ name }) => name === "your message");
  const isOutside = (axis) => {
    const [low, high] = view[`${axis}axis.range`] ?? [];
    return message[axis][0] < low || message[axis][0] > high;
  };
  // A zoom that would hide a typed message is dropped.
  if (!(message && ["x", "y"].some(isOutside))) Plotly.relayout(plot, structuredClone(view));
}

function listen(plot, state) {
  plot.on("plotly_animatingframe", ({ name }) => {
    state.frame = plot._transitionData._frameQueue.at(-1)?.name ?? name; // where it will end
  });
  plot.on("plotly_relayout", () => {
    const { xaxis, yaxis, dragmode } = plot._fullLayout;
    state.view = { "xaxis.range": [...xaxis.range], "yaxis.range": [...yaxis.range], dragmode };
  });
  for (const event of ["plotly_afterplot", "plotly_animated", "plotly_transitioned"]) {
    plot.on(event, () => arrangeNames(plot));
  }
  if (!plot.layout.meta) return;
  const pick = (points) =>
    state.pick(points.filter(({ data }) => isSeen(data)).map((p) => p.data.meta.rows[p.pointIndex]));
  plot.on("plotly_click", ({ points, event }) => pick(topmostAt(plot, event) ?? points));
  plot.on("plotly_selected", (event) => {
    if (!event?.lassoPoints) return;
    pick(event.points);
    setTimeout(() => Plotly.relayout(plot, { selections: [] }));
  });
}

// A point whose stage has not come waits unseen on its parent.
const isSeen = (trace) => trace.meta?.rows && trace.marker.opacity !== 0;

// Plotly prefers the smallest point under the pointer, even one that an example covers.
function topmostAt(plot, { clientX, clientY }) {
  const { xaxis, yaxis } = plot._fullLayout;
  const { left, top } = plot.querySelector(".nsewdrag").getBoundingClientRect();
  for (const data of plot.data.filter(isSeen).reverse()) {
    const distances = data.x.map((x, n) =>
      Math.hypot(left + xaxis.l2p(x) - clientX, top + yaxis.l2p(data.y[n]) - clientY),
    );
    const least = Math.min(...distances);
    if (least <= data.marker.size / 2) return [{ data, pointIndex: distances.indexOf(least) }];
  }
}

function highlight(plot, rows) {
  const selected = new Set(rows);
  const wanted = plot.data.map(({ meta }) =>
    meta?.rows && rows.length ? meta.rows.flatMap((row, index) => (selected.has(row) ? [index] : [])) : null,
  );
  const now = plot.data.map(({ selectedpoints }) => selectedpoints ?? null);
  const isBusy = plot._dragging || plot._transitioning || plot.layout.selections?.length;
  if (!isBusy && JSON.stringify(wanted) !== JSON.stringify(now)) {
    Plotly.restyle(plot, { selectedpoints: wanted });
  }
}

function keepByClusters(plot, names) {
  const trace = plot.data.find(({ meta }) => meta?.anchors);
  for (const name of names) {
    const { i } = name.__data__;
    const shifts = ["x", "y"].map((letter, n) => {
      const axis = plot._fullLayout[`${letter}axis`];
      const kept = Math.min(1, (axis.range[1] - axis.range[0]) / trace.meta.span[n]);
      return (axis.l2p(trace.meta.anchors[letter][i]) - axis.l2p(trace[letter][i])) * (1 - kept);
    });
    name.style.translate = shifts.map((shift) => `${shift}px`).join(" ");
  }
}

// The names were placed for one size of map. Zoomed in, more of them fit; in a small window, fewer.
function arrangeNames(plot) {
  const names = [...plot.querySelectorAll(".subplot.xy .textpoint text")];
  keepByClusters(plot, names);
  const isUnplaced = (name) => name.dataset.unformatted.startsWith("<span");
  const boxes = new Map(names.map((name) => [name, name.getBoundingClientRect()]));
  const shown = [];
  for (const name of names.sort((a, b) => isUnplaced(a) - isUnplaced(b))) {
    const box = boxes.get(name);
    const slack = isUnplaced(name) ? -3 : 2;
    const fits = shown.every(
      (other) =>
        Math.min(box.right - other.left, other.right - box.left) < slack ||
        Math.min(box.bottom - other.top, other.bottom - box.top) < slack,
    );
    if (fits) shown.push(box);
    for (const part of [name, ...name.querySelectorAll("tspan")]) {
      part.style.visibility = fits ? "visible" : "hidden";
    }
  }
}
