// The lessons file: show the lesson in the address and, after a prediction, the chosen result.
const narrow = matchMedia("(max-width: 760px)");
const lessons = [...document.querySelectorAll("section")];
const GRID = { gridcolor: "rgba(138, 143, 163, 0.25)", zerolinecolor: "rgba(138, 143, 163, 0.25)" };

function show() {
  const lesson = lessons.find(({ id }) => location.hash === `#${id}`) ?? lessons[0];
  for (const other of lessons) other.hidden = other !== lesson;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${lesson.id}`;

  const guess = lesson.querySelector(".guesses :checked")?.value;
  lesson.querySelector(".before").hidden = Boolean(guess);
  lesson.querySelector(".after").hidden = !guess;
  const choices = lesson.querySelectorAll(".choices input");
  lesson.querySelectorAll("article").forEach((result, n) => {
    result.hidden = !(guess && choices[n].checked);
    result.querySelector(".right").hidden = guess !== result.dataset.answer;
    result.querySelector(".wrong").hidden = guess === result.dataset.answer;
    if (!result.hidden) draw(result);
  });
}

function draw(result) {
  const { data, frames, ...layouts } = JSON.parse(result.querySelector("script").text);
  const layout = narrow.matches ? layouts.narrow : layouts.layout;
  const { color, fontFamily } = getComputedStyle(document.body);
  const clear = { paper_bgcolor: "rgba(0, 0, 0, 0)", plot_bgcolor: "rgba(0, 0, 0, 0)" };
  // Without a drag mode, a finger on the figure scrolls the page.
  layout.template = { layout: { ...clear, font: { color, family: fontFamily }, xaxis: GRID, yaxis: GRID, dragmode: false } };
  const config = { displayModeBar: false, responsive: true };
  Plotly.newPlot(result.querySelector(".figure"), { data, layout, frames, config });
}

// Plotly rejects the promise of an animation that the reader interrupts.
addEventListener("unhandledrejection", (event) => event.reason === undefined && event.preventDefault());
addEventListener("hashchange", () => (show(), scrollTo(0, 0)));
addEventListener("change", show);
addEventListener("pageshow", show);
narrow.addEventListener("change", show);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", show);
