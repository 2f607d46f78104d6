// Each folder of src/ imports only from itself and from earlier rows.
const LAYERS = [
  ['base'],
  ['tree'],
  ['html', 'query'],
  ['dom'],
  ['extractors', 'rewrite'],
  ['recipe'],
  ['export', 'net'],
  ['input', 'plugins'],
  ['threads'],
  ['crawl'],
  ['upkeep'],
  ['workbench'],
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
      name: 'no-dev-dependencies',
      severity: 'error',
      from: { path: '^src/' },
      to: { dependencyTypes: ['npm-dev'], dependencyTypesNot: ['type-only', 'npm-peer'] },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['node', 'import', 'default'] },
  },
};
