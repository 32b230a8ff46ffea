import type { ComponentChildren } from "preact";

interface TableProps<Row> {
  rows: Row[];
  columns: { header: string; renderCell: (row: Row) => ComponentChildren }[];
}

/** A table. On a narrow screen each row becomes a block of labelled values. */
export function Table<Row>({ rows, columns }: TableProps<Row>) {
  return (
    <table>
      <thead>
        <tr>
          {columns.map(({ header }) => (
            <th key={header} scope="col">
              {header}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={JSON.stringify(row)}>
            {columns.map(({ header, renderCell }) => (
              <td key={header} data-label={header}>
                <div>{renderCell(row)}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
