// Long lists unfold, and a table with buttons in its head sorts by them.
document.addEventListener("click", ({ target }) => {
  if (target.matches(".more")) {
    for (const row of target.closest(".list").querySelectorAll("[hidden]")) row.hidden = false;
    target.remove();
  }
  if (target.matches("th button")) sortBy(target.closest("th"));
});

function sortBy(header) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of header.parentElement.children) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const body = header.closest("table").tBodies[0];
  const words = new Intl.Collator(undefined, { numeric: true });
  const keyed = [...body.rows].map((row) => [row.cells[header.cellIndex].dataset.key, row]);
  // What is unknown goes last either way.
  keyed.sort(([a], [b]) => (a && b ? sign * (a - b || words.compare(a, b)) : !a - !b));
  body.append(...keyed.map(([, row]) => row));
}

// On paper nothing can be unfolded, so the checks are.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll(".groups details:not([open])")];
  for (const group of folded) group.open = true;
});
addEventListener("afterprint", () => {
  for (const group of folded) group.open = false;
});
