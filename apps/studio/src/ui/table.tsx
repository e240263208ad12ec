import type { ComponentChildren, JSX } from "preact";

export type Column<Row> = {
  name: string;
  cell(row: Row): ComponentChildren;
  isNumber?: boolean;
  /** What the rows are sorted by in this column. Rows with no value come last, in either direction. */
  sortValue?(row: Row): string | number | null | undefined;
};

/** `order` is a column's name, with a `-` before it if the largest comes first. */
export type Sorting = { order: string; onOrder(order: string): void };

type Props<Row> = {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  keyOf(row: Row): string;
  sorting?: Sorting;
};

/** On a narrow screen each row becomes a card, headed by its first cell. With `sorting`, the headings are buttons. */
export function Table<Row>({ label, columns, rows, keyOf, sorting }: Props<Row>): JSX.Element {
  return (
    <table class={sorting ? "rows sortable" : "rows"} aria-label={label}>
      <thead>
        <tr>
          {columns.map((column) => (
            <Heading key={column.name} column={column} sorting={sorting} />
          ))}
        </tr>
      </thead>
      <tbody>
        {sorted(rows, columns, sorting?.order).map((row) => (
          <tr key={keyOf(row)}>
            {columns.map(({ name, cell, isNumber }) => (
              <td key={name} data-name={name} class={isNumber ? "number" : undefined}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Heading<Row>({ column, sorting }: { column: Column<Row>; sorting?: Sorting }): JSX.Element {
  const { name, isNumber, sortValue } = column;
  const direction = directionOf(name, sorting?.order);
  // The first press puts the largest number first, or names in alphabetical order.
  const willDescend = direction ? direction === "ascending" : isNumber;
  return (
    <th scope="col" class={isNumber ? "number" : undefined} aria-sort={direction}>
      {sorting && sortValue ? (
        <button type="button" onClick={() => sorting.onOrder(willDescend ? `-${name}` : name)}>
          {name}
        </button>
      ) : (
        name
      )}
    </th>
  );
}

function directionOf(name: string, order: string | undefined): "ascending" | "descending" | undefined {
  if (order === name) return "ascending";
  return order === `-${name}` ? "descending" : undefined;
}

const collator = new Intl.Collator(undefined, { numeric: true });

function sorted<Row>(rows: readonly Row[], columns: Column<Row>[], order: string | undefined): readonly Row[] {
  const sortValue = columns.find(({ name }) => directionOf(name, order))?.sortValue;
  if (!sortValue) return rows;
  const sign = order?.startsWith("-") ? -1 : 1;
  return rows.toSorted((first, second) => {
    const [a, b] = [sortValue(first) ?? null, sortValue(second) ?? null];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return sign * (typeof a === "number" && typeof b === "number" ? a - b : collator.compare(`${a}`, `${b}`));
  });
}
