// A long table sorts by any heading: by the first number in a column of numbers, and otherwise by its text.
const FEWEST_ROWS = 8;
const number = (text) => parseFloat(text.replace("−", "-").replace(/,|^[^\d-]+/g, ""));

for (const table of document.querySelectorAll("table")) {
  const body = table.tBodies[0];
  if (body.rows.length < FEWEST_ROWS) continue;
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.textContent = heading.textContent;
    heading.replaceChildren(button);
    button.addEventListener("click", () => {
      const sign = heading.ariaSort === "ascending" ? -1 : 1;
      const order = (first, second) => {
        const [a, b] = [first, second].map((row) => row.cells[column].textContent);
        if (!a || !b) return !a - !b;
        const byNumber = heading.classList.contains("n") && number(a) - number(b);
        return sign * (byNumber || a.localeCompare(b, "en", { numeric: true }));
      };
      body.append(...[...body.rows].sort(order));
      headings.forEach((other) => (other.ariaSort = null));
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
    });
  });
}
