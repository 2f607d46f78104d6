const SCHEME = /^[a-z][\w+.-]*:(?!\d)/i;
const WHOLE_URL = /^(?:https?:\/\/|www\.)/i;
const HOST = /^(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?(?:\/|$)/i;
const FILE_NAME = /^[^/]*\.(?:[sx]?html?|php|aspx?|jsp|xml|json)$/i;

/** The URLs in what was typed. A space belongs to the URL before it, unless another begins after it. */
export function addressesIn(typed: string): string[] {
  const addresses: string[] = [];
  for (const word of typed.trim().split(/\s+/).filter(Boolean)) {
    const last = addresses.at(-1);
    const isBareHost =
      last !== undefined && !SCHEME.test(last) && !last.includes('?') && HOST.test(word) && !FILE_NAME.test(word);
    if (last === undefined || WHOLE_URL.test(word) || isBareHost) addresses.push(word);
    else addresses[addresses.length - 1] = `${last} ${word}`;
  }
  // A list may have commas between its addresses.
  return addresses.map((address, index) =>
    withScheme(index < addresses.length - 1 ? address.replace(/[,;]$/, '') : address),
  );
}

function withScheme(address: string): string {
  if (SCHEME.test(address)) return address;
  return `${/^(?:localhost|[\d.]+)(?:[:/]|$)/.test(address) ? 'http' : 'https'}://${address}`;
}
