export { type CleanOptions, clean } from './clean.ts';
export type { Rewritten } from './edit/apply.ts';
export type { Editor, EditValue, InsertPosition, Target } from './editor.ts';
export type { FoundUrl, UrlMapper } from './found-url.ts';
export { mapUrls, type RewriteOptions, rewrite } from './rewrite.ts';
export { mapStyleSheetUrls, type StyleSheetOptions } from './style-sheet.ts';
export { type TruncateOptions, truncate } from './truncate/truncate.ts';
export { absoluteUrls, swapPrefix } from './url-mappers.ts';
export { type XmlOptions, xml } from './xml.ts';
