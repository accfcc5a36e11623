/** A notebook of code cells for the Deno kernel. */
export const notebookOf = (...sources) => ({
  nbformat: 4,
  nbformat_minor: 5,
  metadata: { kernelspec: { name: "deno", display_name: "Deno", language: "typescript" } },
  cells: sources.map((source, id) => ({
    cell_type: "code",
    id: `c${id}`,
    metadata: {},
    execution_count: null,
    outputs: [],
    source,
  })),
});
