// The parts that are shared with notebooks have inline styles, which only !important can overrule.
export const REPORT_STYLE = `
  body { max-width: 1400px; margin: auto; padding: 20px }
  nav { display: flex; flex-wrap: wrap; gap: 8px; margin-bottom: 20px }
  nav .card { padding: 6px 12px; color: inherit; text-decoration: none }
  h2 { margin: 24px 0 8px; font-size: 16px }
  footer { font-size: 12px }
  .suite { margin-bottom: 40px; overflow-wrap: anywhere }
  td, th { overflow-wrap: normal }
  .overview td { white-space: nowrap }

  .overview { display: flex; flex-wrap: wrap; gap: 12px; align-items: start; margin-top: 12px }
  .overview > .card { flex: 3 1 700px; align-self: stretch }
  .overview > :has(figure) { flex: 2 1 440px; max-width: 720px; margin-bottom: -12px }
  .prose { padding-block: 6px }
  .suite > .prose, .charts { margin-top: 20px }
  .charts { columns: 520px 2; column-gap: 12px }
  figure { min-width: 0; margin: 0 0 12px; break-inside: avoid }
  figure img { width: 100%; margin: 0 !important; border: 1px solid var(--line); border-radius: 8px }

  .filters { display: flex; flex-wrap: wrap; gap: 8px; align-items: center; margin-bottom: 10px }
  .filters select { max-width: 240px }
  .filters [type=search] { flex: 0 1 300px }
  .filters label { margin-left: auto }
  .panes { display: grid; grid-template-columns: minmax(240px, 320px) 1fr; gap: 12px; height: min(720px, 86vh) }
  .list, .case { overflow: auto }
  .list { padding: 0 }
  .list button { width: 100%; padding: 7px 12px; border-width: 0 0 1px; border-radius: 0; outline-offset: -2px }
  .rows button { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 0 10px; text-align: left; font-size: 13px }
  .rows button > * { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
  .rows button > :nth-child(even) { font-size: 12px; text-align: right }
  .rows small { color: var(--muted); font-size: 12px }
  .list button:hover:enabled { border-color: var(--line); background: var(--page) }
  .rows button[aria-current=true]:enabled { background: color-mix(in srgb, var(--blue) 14%, transparent); box-shadow: inset 3px 0 var(--blue) }

  .case header { display: flex; flex-wrap: wrap; gap: 4px 10px; align-items: center; min-height: 28px }
  .id { font-size: 16px }
  .question { margin: 8px 0 14px }
  .question pre { flex: 1; max-height: 200px; overflow: auto }
  .question summary { margin: 6px 0 0 !important; color: var(--muted); font-size: 12px; font-weight: 400 !important }
  .sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(280px, 1fr)); gap: 12px }
  .sides section { min-width: 0; padding: 8px 12px; border-radius: 6px; background: var(--page) }
  .sides header { gap: 4px; font-size: 12px }
  .sides h3 { margin-right: 6px }
  .sides [data-part] > div { display: block !important }
  [data-sample] { padding: 1px 6px }
  [data-sample][aria-pressed=true] { border-color: var(--blue); box-shadow: 0 0 0 1px var(--blue) }
  .facts { margin-top: 8px; font-size: 12px }
  del, ins { text-decoration: none }
  .explorer:has([name=diff]:checked) del { background: color-mix(in srgb, var(--amber) 32%, transparent) }
  .explorer:has([name=diff]:checked) ins { background: color-mix(in srgb, var(--blue) 32%, transparent) }

  @media (max-width: 760px) {
    .panes { grid-template: 240px auto / 100%; height: auto }
  }
`;
