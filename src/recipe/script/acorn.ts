import type * as Acorn from 'acorn';
import { lazyRequire } from '../../base/lazy.ts';

export const acorn = lazyRequire<typeof Acorn>('acorn');
export const MODERN = { ecmaVersion: 'latest' } as const;
