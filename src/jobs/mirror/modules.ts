// A browser loads no JavaScript module from a file: URL. So a page's modules go into one ordinary script, which
// declares an import map from their original URLs to data: URLs.
import type { Token } from 'acorn';
import { decode } from '../../base/encoding.ts';
import { resolveUrl } from '../../base/url.ts';
import type { Document } from '../../dom/document.ts';
import { crawlUrl } from '../../net/urls.ts';
import { acorn, MODERN } from '../../recipe/script/acorn.ts';
import { spliced } from '../../rewrite/edit/splices.ts';

export const MODULE_SCRIPTS = 'script[type=module i]';
/** Other specifiers are names that only the page's own import map explains. */
const URL_SPECIFIER = /^(?:\.{0,2}\/|https?:)/;

/** The imports whose specifier is a plain string, with the place of that string. */
export function importsOf(code: string, base: string | null): { url: string; start: number; stop: number }[] {
  const { tokenizer, tokTypes } = acorn();
  const found = [];
  let [before, last, call]: (Token | undefined)[] = [];
  const textOf = (token: Token | undefined) => token && code.slice(token.start, token.end);
  try {
    for (const token of tokenizer(code, { ...MODERN, sourceType: 'module' })) {
      const isStatic = token.type === tokTypes.string && (last?.type === tokTypes._import || textOf(last) === 'from');
      const specifier = isStatic
        ? token
        : token.type === tokTypes.parenR || token.type === tokTypes.comma
          ? call
          : undefined;
      call =
        token.type === tokTypes.string && last?.type === tokTypes.parenL && before?.type === tokTypes._import
          ? token
          : undefined;
      const href = specifier && code.slice(specifier.start + 1, specifier.end - 1);
      const url = href && URL_SPECIFIER.test(href) && crawlUrl(href, base);
      if (specifier && url) found.push({ url, start: specifier.start, stop: specifier.end });
      [before, last] = [last, token];
    }
  } catch (error) {
    // The browser will say what is wrong with it.
    if (!(error instanceof SyntaxError)) throw error;
  }
  return found;
}

/** The modules that a page's own scripts are or import. */
export function modulesOf(page: Document): string[] {
  return page.css(MODULE_SCRIPTS).flatMap((script) => {
    const src = script.attr('src');
    if (src === null) return importsOf(script.textContent ?? '', page.baseUrl).map(({ url }) => url);
    return crawlUrl(resolveUrl(src, page.baseUrl, page.encoding) ?? '') ?? [];
  });
}

export function withAbsoluteImports(code: string, base: string | null, imports = importsOf(code, base)): string {
  return spliced(
    code,
    imports.map(({ url, start, stop }) => ({ start, stop, markup: JSON.stringify(url) })),
  );
}

export const dataUrl = (type: string, content: string) =>
  `data:${type};base64,${Buffer.from(content).toString('base64')}`;

/** The script for these modules and all that they import. `read` gives nothing for one that was not saved. */
export function importMapScript(
  roots: string[],
  read: (url: string) => { url: string; body: Buffer; contentType?: string } | undefined,
): string {
  const imports: Record<string, string> = {};
  const wanted = new Set(roots);
  for (const name of wanted) {
    const module = read(name);
    if (!module) continue;
    const code = decode(module.body);
    const found = importsOf(code, module.url);
    for (const { url } of found) wanted.add(url);
    // Nothing can be resolved against a data: URL.
    const moved = withAbsoluteImports(code, module.url, found).replace(/(?<=,\s?)import\.meta\.url(?=\))/g, () =>
      JSON.stringify(module.url),
    );
    imports[name] = dataUrl(
      /application\/json|text\/css/.exec(module.contentType ?? '')?.[0] ?? 'text/javascript',
      moved,
    );
  }
  const map = JSON.stringify(JSON.stringify({ imports }));
  return `document.currentScript.after(Object.assign(document.createElement('script'), { type: 'importmap', textContent: ${map} }));\n`;
}
