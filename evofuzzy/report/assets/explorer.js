// Users' names reach the page through textContent alone, so they stay text.
(() => {
  const byId = (id) => document.getElementById(id);
  const fronts = JSON.parse(byId("fronts").textContent);
  const COLOURS = { training: "#0072B2", "held-out": "#007A59", test: "#D55E00" };
  const seriesOf = (model) => Object.keys(COLOURS).filter((name) => name in model.errors);
  const [LEFT, RIGHT, TOP, BOTTOM] = [72, 448, 14, 296];
  const number = (value) => Number(value.toPrecision(4)).toLocaleString("en", { maximumSignificantDigits: 4 });

  function add(parent, tag, attributes = {}, text = "") {
    const drawn = tag === "svg" || parent instanceof SVGElement;
    const node = drawn ? document.createElementNS(byId("chart").namespaceURI, tag) : document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.textContent = text;
    return parent.appendChild(node);
  }

  function errorScale(errors) {
    const [low, high] = [Math.min(...errors), Math.max(...errors)];
    const [to, from] = low > 0 ? [Math.log, Math.exp] : [Number, Number];
    const span = to(high) - to(low) || 1;
    return {
      y: (error) => BOTTOM - 10 - ((to(error) - to(low)) / span) * (BOTTOM - TOP - 20),
      ticks: high > low ? [0, 1, 2, 3, 4].map((step) => Number(from(to(low) + (span * step) / 4).toPrecision(3))) : [low],
    };
  }

  function showFront(front) {
    const chart = byId("chart");
    chart.replaceChildren();
    const series = seriesOf(front.models[0]);
    const { y, ticks } = errorScale(front.models.flatMap((model) => Object.values(model.errors)));
    const step = Math.max(1, Math.ceil(Math.max(...front.models.map((model) => model.complexity)) / 5));
    const x = (complexity) => LEFT + (complexity / (5 * step)) * (RIGHT - LEFT);
    for (const tick of ticks) {
      add(chart, "line", { x1: LEFT, x2: RIGHT, y1: y(tick), y2: y(tick), stroke: "#e8e8e8" });
      add(chart, "text", { x: LEFT - 6, y: y(tick) + 4, "text-anchor": "end" }, number(tick));
    }
    for (let tick = 0; tick <= 5 * step; tick += step) {
      add(chart, "text", { x: x(tick), y: BOTTOM + 16, "text-anchor": "middle" }, tick);
    }
    add(chart, "path", { d: `M${LEFT},${TOP}V${BOTTOM}H${RIGHT}`, fill: "none", stroke: "#888" });
    add(chart, "text", { x: (LEFT + RIGHT) / 2, y: BOTTOM + 36, "text-anchor": "middle" }, "complexity (conditions and slopes)");
    add(chart, "text", { transform: `translate(10,${BOTTOM / 2}) rotate(-90)`, "text-anchor": "middle" }, front.measure);
    series.forEach((name, row) => {
      const colour = COLOURS[name];
      add(chart, "text", { x: RIGHT, y: TOP + 26 + 16 * row, "text-anchor": "end", style: `fill:${colour}` }, `● ${name}`);
      for (const model of front.models) {
        const place = { cx: x(model.complexity), cy: y(model.errors[name]), "data-model": model.index };
        const dot = add(chart, "circle", { ...place, r: 4.5, fill: colour, tabindex: 0, role: "button" });
        add(dot, "title", {}, `model ${model.index}: ${model.nRules} rules`);
        dot.onclick = dot.onfocus = () => showModel(front, model);
      }
    });
    showModel(front, front.models.find((model) => model.selected));
  }

  function showModel(front, model) {
    for (const dot of byId("chart").querySelectorAll("circle")) {
      dot.classList.toggle("current", Number(dot.dataset.model) === model.index);
    }
    const errors = seriesOf(model).map((name) => `${name} ${number(model.errors[name])}`);
    byId("model").textContent =
      `Model ${model.index}${model.selected ? " (selected)" : ""}: ${model.nRules} rules, ` +
      `complexity ${model.complexity}; ${front.measure}: ${errors.join(", ")}`;
    byId("rules").replaceChildren();
    for (const rule of model.rules) add(byId("rules"), "li", {}, rule);
    byId("sets").replaceChildren();
    for (const variable of model.variables) showSets(add(byId("sets"), "div"), variable);
  }

  function showSets(panel, variable) {
    add(panel, "h3", {}, variable.name);
    const drawing = add(panel, "svg", { viewBox: "0 0 270 78" });
    variable.sets.forEach(([label, outline], place) => {
      const colour = `hsl(${250 - (240 * place) / Math.max(variable.sets.length - 1, 1)} 70% 38%)`;
      const points = outline.map((value, at) => (at % 2 ? 62 - value * 0.058 : 2 + value * 0.266));
      add(drawing, "polygon", { points: `2,62 ${points.join(" ")} 268,62`, fill: colour, "fill-opacity": 0.12 });
      add(drawing, "polyline", { points: points.join(" "), fill: "none", stroke: colour });
      add(panel, "span", { style: `color:${colour}` }, label);
    });
    add(drawing, "line", { x1: 2, x2: 268, y1: 62, y2: 62, stroke: "#888", "stroke-width": 1.5 });
    add(drawing, "text", { x: 2, y: 75 }, variable.ends[0]);
    add(drawing, "text", { x: 268, y: 75, "text-anchor": "end" }, variable.ends[1]);
  }

  fronts.forEach((front, index) => add(byId("front"), "option", { value: index }, front.label));
  byId("front").hidden = fronts.length === 1;
  byId("front").onchange = (event) => showFront(fronts[event.target.value]);
  showFront(fronts[0]);
})();
