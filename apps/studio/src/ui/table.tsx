import type { ComponentChildren, JSX } from "preact";

export type Column<Row> = { name: string; cell(row: Row): ComponentChildren; isNumber?: boolean };

type Props<Row> = { label: string; columns: Column<Row>[]; rows: readonly Row[]; keyOf(row: Row): string };

/** On a narrow screen each row becomes a card, headed by its first cell. */
export function Table<Row>({ label, columns, rows, keyOf }: Props<Row>): JSX.Element {
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {columns.map(({ name, isNumber }) => (
            <th key={name} scope="col" class={isNumber ? "number" : undefined}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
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
