// The signs by which a list of pages is known to be over.
import { hash } from '../base/hash.ts';
import { urlIdentity } from '../base/url-identity.ts';
import type { Document } from '../dom/document.ts';
import { isEmpty } from '../recipe/empty-fields.ts';
import { type Choice, type Fields, type RecordPlan, readsResponse } from '../recipe/plan.ts';

const END_OF_LIST =
  /\bno (?:more |further |matching )?(?:results|items|products|posts|entries|records|matches|pages|articles)\b|\bno (?:[a-z]+ ){1,3}(?:were |was )?(?:found|matched)\b|nothing (?:was )?found|\b0 results|end of (?:the )?(?:list|results)|keine (?:weiteren )?(?:ergebnisse|treffer)|aucun résultat|sin resultados/i;
const HIDDEN = '[hidden], [style*="display:none" i], [style*="display: none" i], .hidden, .hide, .d-none, .is-hidden';
const PAST_THE_END = /out of range|invalid.page|no (?:more )?data/i;
const URL_IN_JSON = /(?<=")(?:https?:|[/?])[^"]*/g;
const ERROR_NAME = /^(?:errors?|error_?(?:message|code)|fault|exception)$/i;
const EXPLANATION_NAME = /^(?:message|msg|detail)$/i;

export const shortDigest = (text: string) => hash('sha1', text, 'base64url').slice(0, 16);

/** For a page without values. HTML must say so in words; an API's answer or a feed must not be an error. */
export function saysEnd(document: Document): boolean {
  if (document.pageType === 'html') return END_OF_LIST.test(document.text) && !isOnlyHidden(document);
  const { sourceText, json } = document;
  const isError =
    document.pageType === 'json'
      ? isErrorAnswer(json)
      : document.xpath('/* | /*/*').some(({ name }) => ERROR_NAME.test(name));
  return !isError || END_OF_LIST.test(sourceText) || PAST_THE_END.test(sourceText);
}

/** A list's page often holds the message at all times, for a script to show. */
function isOnlyHidden(document: Document): boolean {
  const saying = document.xpath('//body//text()[not(parent::script)]').filter(({ text }) => END_OF_LIST.test(text));
  return saying.length > 0 && saying.every(({ parent }) => parent?.closest(HIDDEN));
}

function isErrorAnswer(json: unknown): boolean {
  const members = Object.entries(typeof json === 'object' && json !== null ? json : {});
  const hasData = members.some(([, value]) => typeof value === 'object');
  return members.some(([name, value]) => {
    if (/^(?:success|ok|status)$/.test(name)) return value === false || /^(?:error|fail)/i.test(String(value));
    const isSet = Boolean(value) && !isEmpty(value);
    return isSet && (ERROR_NAME.test(name) || (EXPLANATION_NAME.test(name) && !hasData));
  });
}

/** The records without the fields that tell of their page, such as its URL, and so differ when they come again. */
export function ownParts(records: Fields[], plan: RecordPlan | undefined): unknown[] {
  const isOfPage = (choice: Choice) =>
    readsResponse(choice) || (plan?.each && (choice.rule.isPageWide || choice.label.startsWith('page:')));
  const dropped = new Set(plan?.fields.flatMap(({ name, choices }) => (choices.every(isOfPage) ? name : [])));
  if (dropped.size === 0 || dropped.size === plan?.fields.length) return records;
  return records.map((record) => Object.entries(record).filter(([name]) => !dropped.has(name)));
}

/** A digest for each. Their URLs count without sessions and without `params`, which links often pass on. */
export function itemDigests(items: unknown[], params: string[]): string[] {
  const names = params.map((name) => encodeURIComponent(name).replace(/\W/g, '\\$&')).join('|');
  const passedOn = names && new RegExp(`(?:[?&]|%3F|%26)(?:${names})(?:=|%3D)[\\w-]*`, 'gi');
  const masked = (url: string) => urlIdentity(url).replace(passedOn, '').replaceAll('?', '&');
  return items.map((item) => shortDigest(JSON.stringify(item).replace(URL_IN_JSON, masked)));
}
