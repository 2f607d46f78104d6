// Only what never chooses content is listed here. `ref`, `source`, `id` and the like often do.

const TRACKING = [
  String.raw`utm_\w+|mtm_\w+|hsa_\w+|(?:pk|piwik)_(?:campaign|cid|content|keyword|kwd|medium|source)|wt[._]mc(?:_id)?`,
  'gclid|gclsrc|dclid|gbraid|wbraid|gad_source|gad_campaignid|srsltid|_ga|_gl',
  'fbclid|igshid|mibextid|msclkid|twclid|ttclid|yclid|ysclid|li_fat_id|epik|irclickid|s_kwcid|ef_id|_openstat',
  'mc_cid|mc_eid|mkt_tok|_hsenc|_hsmi|__hstc|__hssc|__hsfp|hsctatracking|_kx|vero_id|vero_conv|oly_anon_id|oly_enc_id',
].join('|');
const SESSION = String.raw`jsessionid|phpsessid|aspsessionid\w*|asp\.net_sessionid|aspxautodetectcookiesupport|cftoken|oscsid|zenid|xtcsid|modsid|force_sid`;
/** These names also stand for a story or a conference's session, so the value must be longer than a database's ids. */
const SESSION_BY_VALUE = String.raw`sid=[\da-f]{26,}$|(?:sess(?:ion)?[_-]?id|sess)=[\da-z]{26,}$`;
const IGNORED_PARAMETER = new RegExp(`^(?:(?:${TRACKING}|${SESSION})(?:=|$)|${SESSION_BY_VALUE}|$)`, 'i');

/** ColdFusion's session is a pair, of which `cfid` alone could be anything. */
const COLDFUSION_TOKEN = /[?&]cftoken=/i;
/** Elsewhere than on vBulletin's pages, `s` is a search. */
const VBULLETIN_PAGE = /\/(?:showthread|showpost|forumdisplay|member|memberlist|printthread)\.php$/;

/** As in `/cart;jsessionid=A1`. Careless templates put it after the query too. */
const PATH_PARAMETER = /;(?:(?:jsessionid|phpsessid|sessionid)=[^/?#;&]*|sid=[\w.=-]{26,})/gi;
/** ASP.NET without cookies: `/(S(id))/`, alone or beside `X(1)`, `A(id)` and `F(ticket)`; in its first version, `/(id)/`. */
const COOKIELESS_SEGMENT = /\/\((?:(?:[ASFX]\([\w-]+\))+|[a-z0-5]{24})\)(?=\/)/g;

/**
 * The same string for URLs that differ only in session ids, tracking parameters and the order of their query.
 * It is for comparing them: a URL is requested as it was written. `url` is absolute, as `URL` writes it.
 */
export function urlIdentity(url: string): string {
  if (!url.includes('?') && !url.includes(';') && !url.includes('(')) return url;
  const [address, fragment] = splitAt(url, '#');
  const [path, query] = splitAt(address.includes(';') ? address.replace(PATH_PARAMETER, '') : address, '?');
  const plainPath = path.includes('(') ? path.replace(COOKIELESS_SEGMENT, '') : path;
  const identity = plainPath + queryIdentity(query, path) + fragment;
  return identity === url ? url : identity;
}

function splitAt(text: string, mark: string): [before: string, fromMark: string] {
  const at = text.indexOf(mark);
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at)];
}

function queryIdentity(query: string, path: string): string {
  if (query.length <= 1) return query;
  const isIgnored = (parameter: string) =>
    IGNORED_PARAMETER.test(parameter) ||
    (/^cfid=/i.test(parameter) && COLDFUSION_TOKEN.test(query)) ||
    (/^s=[\da-f]{32}$/.test(parameter) && VBULLETIN_PAGE.test(path));
  const kept = query
    .slice(1)
    .split('&')
    .filter((parameter) => !isIgnored(parameter));
  // The sort is stable, as the order of one name's values may count.
  return kept.length === 0 ? '' : `?${kept.sort(byName).join('&')}`;
}

function byName(one: string, other: string): number {
  const [name] = splitAt(one, '=');
  const [otherName] = splitAt(other, '=');
  return name === otherName ? 0 : name < otherName ? -1 : 1;
}
