// Drop-down lists that say what the page shows. The address holds their choices, so that Back, a
// reload and a link all show what the lists name.

import { byId, make } from "dom.js";

/**
 * A list has a `name` and a `label`. Given the choices of those before it, `options` gives pairs
 * of a value and a text, and `initial` a value. One that `isDependent` starts anew when another
 * changes. `show` gets the choices by name, and a function that picks a value in a list.
 */
export function picker(lists, show) {
  const selects = lists.map(({ name }) =>
    make("select", { name, autocomplete: "off", change: (e) => pick(name, e.target.value) }),
  );
  const labels = lists.map(({ label }, at) =>
    make("label", {}, make("span", {}, label), selects[at]),
  );
  const wanted = () => new URLSearchParams(location.hash.slice(1));

  function follow(wishes) {
    const chosen = {};
    lists.forEach((list, at) => {
      const options = list.options(chosen);
      const wish = options.find(([value]) => String(value) === wishes.get(list.name));
      chosen[list.name] = wish?.[0] ?? list.initial?.(chosen) ?? options[0]?.[0];
      offer(selects[at], options, chosen[list.name]);
      labels[at].hidden = options.length < 2;
    });
    byId("picker").hidden = labels.every((label) => label.hidden);
    show(chosen, pick);
  }

  function pick(name, value) {
    const wishes = new URLSearchParams(selects.map((select) => [select.name, select.value]));
    for (const list of lists) if (list.isDependent) wishes.delete(list.name);
    wishes.set(name, value);
    follow(wishes);
    history.replaceState(null, "", `#${wishes}`);
  }

  byId("picker").append(...labels);
  addEventListener("hashchange", () => {
    follow(wanted());
    byId("picker").parentElement.scrollIntoView();
  });
  follow(wanted());
}

/** Options that stay the same are kept, since replacing them would disturb an open list. */
function offer(select, options, value) {
  const key = JSON.stringify(options);
  if (select.offered !== key) select.replaceChildren(...options.map(([v, t]) => new Option(t, v)));
  select.offered = key;
  select.value = value;
}
