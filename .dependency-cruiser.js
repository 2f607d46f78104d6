// Each folder of src/ imports only from itself and from earlier rows.
const LAYERS = [
  ['base'],
  ['tree'],
  ['html', 'xml', 'query'],
  ['dom'],
  ['infer', 'rewrite'],
  ['extractors'],
  ['recipe'],
  ['export', 'net'],
  ['input', 'plugins', 'run'],
  ['threads'],
  ['crawl'],
  ['jobs', 'upkeep'],
  ['workbench', 'mcp'],
  ['cli'],
];

const layerRules = LAYERS.flatMap((row, index) =>
  row.map((folder) => ({
    name: `${folder}-imports-only-lower-layers`,
    severity: 'error',
    from: { path: `^src/${folder}/` },
    to: { path: '^src/', pathNot: `^src/(${[folder, ...LAYERS.slice(0, index).flat()].join('|')})/` },
  })),
);

export default {
  forbidden: [
    ...layerRules,
    {
      name: 'every-folder-has-a-layer',
      severity: 'error',
      from: {},
      to: { path: '^src/[^/]+/', pathNot: `^src/(${LAYERS.flat().join('|')})/` },
    },
    {
      name: 'watch-does-not-import-repair',
      severity: 'error',
      from: { path: '^src/upkeep/watch/' },
      to: { path: '^src/upkeep/repair/' },
    },
    {
      name: 'relocate-imports-neither-of-its-users',
      severity: 'error',
      from: { path: '^src/upkeep/relocate/' },
      to: { path: '^src/upkeep/(watch|repair)/' },
    },
    {
      name: 'no-dev-dependencies',
      severity: 'error',
      // The workbench's page is bundled with all that it uses.
      from: { path: '^src/', pathNot: '^src/workbench/page/' },
      to: { dependencyTypes: ['npm-dev'], dependencyTypesNot: ['type-only', 'npm-peer'] },
    },
    {
      name: 'the-page-shares-only-the-protocol',
      severity: 'error',
      from: { path: '^src/workbench/page/' },
      to: { path: '^src/', pathNot: '^src/workbench/(page/|protocol)' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['node', 'import', 'default'] },
  },
};
