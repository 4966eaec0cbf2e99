// What Plotly leaves undone on a map. Streamlit draws a changed figure afresh, so this plays each
// scene only once, and gives the new drawing the old one's frame, zoom, tool and selection.
// It uses a plot's `data`, `layout` and events, and Plotly's functions: none of its private fields.
const AT_ONCE = { mode: "immediate", frame: { duration: 0 }, transition: { duration: 0 } };
const NEAR_PX = 8;

export default function ({ data, setTriggerValue }) {
  const state = (window.tenshotMap ??= {});
  state.pick = (rows) => setTriggerValue("picked", rows);
  state.selected = data.selected;
  const look = () => {
    const plot = document.querySelector(".st-key-map .js-plotly-plot");
    // Streamlit builds the plot again once it knows the width, which would orphan an animation.
    if (!(plot?.layout?.sliders && plot.layout.width)) return;
    if (plot !== state.plot) adopt(plot, state);
    if (!state.isLooping) highlight(plot, state.selected);
  };
  clearInterval(state.timer);
  const timer = (state.timer = setInterval(look, 120));
  return () => clearInterval(timer);
}

async function adopt(plot, state) {
  const scene = plot.layout.meta;
  Object.assign(state, { plot, isLooping: false });
  listen(plot, state);
  arrangeNames(plot);
  if (scene && scene === state.scene) await restore(plot, state);
  else Object.assign(state, { scene, frame: null, view: {}, played: 0 });
  // A run that is still training gains frames, and only the new ones play.
  const [frames, options] = plot.layout.updatemenus[0].buttons[0].args;
  const unplayed = frames.slice(state.played);
  state.played = frames.length;
  if (!unplayed.length) return;
  state.frame = unplayed.at(-1);
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) animate(plot, [state.frame], AT_ONCE);
  else animate(plot, unplayed, options);
}

// Plotly rejects the promise of an animation that the user interrupts.
const animate = (...args) => Plotly.animate(...args).catch(() => {});

async function restore(plot, { frame, view }) {
  if (plot.layout.sliders[0].steps.some(({ label }) => label === frame)) {
    await animate(plot, [frame], AT_ONCE);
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
  // The frame to keep is the one on which the animation will end.
  plot.on("plotly_buttonclicked", ({ button }) => (state.frame = button.args[0].at(-1)));
  plot.on("plotly_sliderchange", ({ step, interaction }) => interaction && (state.frame = step.label));
  plot.on("plotly_relayout", () => {
    const { xaxis, yaxis, dragmode } = plot.layout;
    state.view = { "xaxis.range": [...xaxis.range], "yaxis.range": [...yaxis.range], dragmode };
  });
  for (const event of ["plotly_afterplot", "plotly_animated", "plotly_transitioned"]) {
    plot.on(event, () => arrangeNames(plot));
  }
  if (!plot.layout.dragmode || !plot.layout.meta) return;
  const pick = (points) =>
    state.pick(points.filter(({ data }) => isSeen(data)).map((p) => p.data.meta.rows[p.pointIndex]));
  // Plotly's click event needs a hover first, which a quick click or a redrawing can miss.
  plot.addEventListener("click", (event) => {
    const points = event.target.matches(".nsewdrag") ? topmostAt(plot, event) : [];
    if (points.length) pick(points);
  });
  plot.on("plotly_selecting", () => (state.isLooping = true));
  plot.on("plotly_selected", (event) => {
    if (event?.lassoPoints) pick(event.points);
    if (!state.isLooping) return;
    setTimeout(() => {
      state.isLooping = false;
      Plotly.relayout(plot, { selections: [] });
    });
  });
}

// A point whose stage has not come waits unseen on its parent.
const isSeen = (trace) => trace.meta?.rows && trace.marker.opacity !== 0;

// Pixels per unit of the map, across and up.
function scaleOf({ layout: { width, height, margin, xaxis, yaxis } }) {
  const per = (pixels, { range: [low, high] }) => pixels / (high - low);
  return [per(width - margin.l - margin.r, xaxis), per(height - margin.t - margin.b, yaxis)];
}

// A point under the pointer wins over any that it covers, and over one that is only near.
function topmostAt(plot, { target, clientX, clientY }) {
  const { left, bottom, width, height } = target.getBoundingClientRect();
  const [[xLow, xHigh], [yLow, yHigh]] = [plot.layout.xaxis.range, plot.layout.yaxis.range];
  const [across, up] = [width / (xHigh - xLow), height / (yHigh - yLow)];
  for (const slack of [0, NEAR_PX]) {
    for (const data of plot.data.filter(isSeen).reverse()) {
      const distances = data.x.map((x, n) =>
        Math.hypot(left + across * (x - xLow) - clientX, bottom - up * (data.y[n] - yLow) - clientY),
      );
      const least = Math.min(...distances);
      if (least <= data.marker.size / 2 + slack) return [{ data, pointIndex: distances.indexOf(least) }];
    }
  }
  return [];
}

function highlight(plot, rows) {
  const selected = new Set(rows);
  const wanted = plot.data.map(({ meta }) =>
    meta?.rows && rows.length ? meta.rows.flatMap((row, index) => (selected.has(row) ? [index] : [])) : null,
  );
  const now = plot.data.map(({ selectedpoints }) => selectedpoints ?? null);
  if (JSON.stringify(wanted) !== JSON.stringify(now)) Plotly.restyle(plot, { selectedpoints: wanted });
}

// The names were placed for one size of map. Zoomed in, each stays as near to its cluster, and more
// of them fit; in a small window, fewer do.
function arrangeNames(plot) {
  const { x, y, text, meta } = plot.data.find(({ meta }) => meta?.anchors) ?? {};
  if (!meta) return;
  const names = [...plot.querySelectorAll(".textpoint text")];
  const { xaxis, yaxis } = plot.layout;
  const [across, up] = [xaxis, yaxis].map(
    ({ range: [low, high] }, n) => scaleOf(plot)[n] * Math.max(0, 1 - (high - low) / meta.span[n]),
  );
  names.forEach((name, n) => {
    name.style.translate = `${across * (meta.anchors.x[n] - x[n])}px ${up * (y[n] - meta.anchors.y[n])}px`;
  });
  const measured = names.map((name, n) => ({
    name,
    box: name.getBoundingClientRect(),
    isUnplaced: text[n].startsWith("<span"),
  }));
  const shown = [];
  for (const { name, box, isUnplaced } of measured.sort((a, b) => a.isUnplaced - b.isUnplaced)) {
    const slack = isUnplaced ? -3 : 2;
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
