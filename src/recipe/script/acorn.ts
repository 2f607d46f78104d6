export { acorn } from '#packages';

export const MODERN = { ecmaVersion: 'latest' } as const;
