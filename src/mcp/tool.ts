import { jsonSchemaOf } from '../base/option-groups.ts';
import { RENDER_OPTIONS, type RenderOptions } from '../net/render/options.ts';
import type { Access } from './access.ts';
import type { Result } from './results.ts';

/** What a tool has for one call. */
export interface Call {
  access: Access;
  result: Result;
  /** The call's arguments for the browser. */
  rendering: RenderOptions;
  signal: AbortSignal;
  onProgress(pages: number): void;
}

export interface Tool<Arguments = never> {
  description: string;
  /** The JSON schema of each argument, but for those that all tools have. */
  properties: Record<string, object>;
  required: string[];
  /** Whether it can send forms, and so change something. */
  sendsForms?: boolean;
  run(given: Arguments, call: Call): Promise<void>;
}

export const textArgument = (description: string) => ({ type: 'string', description });

export const recipeArgument = (description: string) => ({
  anyOf: [{ type: 'string' }, { type: 'object' }],
  description,
});

/** The browser's program is for the user to name. */
const { chromium: _, ...AGENTS_RENDER_OPTIONS } = RENDER_OPTIONS;
export const RENDER_ARGUMENTS: Record<string, object> = jsonSchemaOf(AGENTS_RENDER_OPTIONS).properties;
