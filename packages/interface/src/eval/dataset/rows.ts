/** A task as its file has it. `areCells`: every value is the text of a cell, in which lists and JSON are still to be read. */
export type Row = { line: number; fields: [name: string, value: unknown][]; areCells?: boolean };

export type Problem = { line: number; message: string };

export type Rows = { rows: Row[]; problems: Problem[]; defaults?: Row };
