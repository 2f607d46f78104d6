import type * as Acorn from 'acorn';
import { lazy } from '../../base/lazy.ts';

export const acorn = lazy<typeof Acorn>(() => require('acorn'));
export const MODERN = { ecmaVersion: 'latest' } as const;
