// Adds searching, sorting and paging to the tables, which are complete without it.
const PAGE = 20;
const collator = new Intl.Collator("en", { numeric: true });

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function cellText(row, column) {
  return row.cells[column].textContent.trim();
}

function enliven(box) {
  const body = box.querySelector("tbody");
  const rows = [...body.rows];
  const texts = new Map(rows.map((row) => [row, [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase()]));
  const search = element("input", { type: "search", placeholder: "Search", ariaLabel: "Search this table" });
  const count = element("output");
  const previous = element("button", { textContent: "Previous" });
  const next = element("button", { textContent: "Next" });
  let first = 0;

  function show(from) {
    const words = search.value.toLowerCase().split(/\s+/);
    const found = rows.filter((row) => words.every((word) => texts.get(row).includes(word)));
    const last = Math.min(from + PAGE, found.length);
    first = from;
    body.replaceChildren(...found.slice(first, last));
    count.textContent = found.length ? `${first + 1}–${last} of ${found.length.toLocaleString("en")}` : "No rows match";
    previous.disabled = first === 0;
    next.disabled = last === found.length;
  }

  function sortBy(heading) {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    const number = (text) => Number(text.replaceAll(",", ""));
    const compare = heading.classList.contains("n") ? (a, b) => number(a) - number(b) : collator.compare;
    const keys = new Map(rows.map((row) => [row, cellText(row, heading.cellIndex)]));
    // Empty cells go last either way.
    rows.sort((a, b) => !keys.get(a) - !keys.get(b) || sign * compare(keys.get(a), keys.get(b)));
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    show(0);
  }

  search.oninput = () => show(0);
  previous.onclick = () => show(first - PAGE);
  next.onclick = () => show(first + PAGE);
  for (const heading of box.querySelectorAll("th")) {
    heading.replaceChildren(element("button", { textContent: heading.textContent, onclick: () => sortBy(heading) }));
  }
  const controls = element("div", { className: "controls" });
  controls.append(search, count, previous, next);
  box.prepend(controls);
  show(0);
}

document.querySelectorAll(".searchable").forEach(enliven);
