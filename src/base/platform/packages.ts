// `#packages` outside Node: large packages that synchronous code needs now and then. Bundlers drop the unused ones.
import * as Acorn from 'acorn';
import type * as Chardet from 'chardet';
import * as JsonPath from 'jsonpath-rfc9535';
import * as LinkifyIt from 'linkify-it';
import * as LegacyEncodings from './legacy-encodings.ts';
import * as Yaml from './yaml.ts';

export const acorn = (): typeof Acorn => Acorn;
/** Only Node's `#platform` asks for it. */
export declare const chardet: () => typeof Chardet;
export const jsonPath = (): typeof JsonPath => JsonPath;
export const legacyEncodings = (): typeof LegacyEncodings => LegacyEncodings;
export const linkifyIt = (): typeof LinkifyIt => LinkifyIt;
export const yaml = (): typeof Yaml => Yaml;
