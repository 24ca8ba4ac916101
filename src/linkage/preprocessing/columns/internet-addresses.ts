import { unescape } from 'node:querystring';
import { separateWords, transliterateText } from './words/tokenize.js';

const MAX_EMAIL_LENGTH = 320;
const EMAIL = /([^\s@<>:,;"]+)@([^\s@<>,;]+\.[^\s@<>,;]+)/g;
const GMAIL_DOMAIN = /^g(?:oogle)?mail\.com$/;
const URL_PARTS = /^(?:[a-z]+:\/\/)?(?:www\d?\.)?([a-z\d-]+(?:\.[a-z\d-]+)+)\.?(?::(?:80|443)\b)?([:/?#]\S*)?$/;
/** A scheme, `www.`, or a host name with a common top-level domain. */
const URL_NOTATION =
  /^(?:(?:https?|ftp):\/\/|www\.)\S+$|^[a-z\d.-]+\.(?:com|org|net|edu|gov|io|co\.[a-z]{2})(?:\/\S*)?$/i;
const INSIGNIFICANT_URL_PART = /\/(?:index|default)\.(?:html?|php|aspx?)\b|[?&](?:utm_\w+|[gf]b?clid)=[^&#]*/g;

export function isEmail(value: string): boolean {
  return value.includes('@') && value.split(/\s/).length <= 4 && normalizeEmail(value) !== undefined;
}

/** Returns the addresses in `value` verbatim. */
export function listEmailAddresses(value: string): string[] {
  return value.length > MAX_EMAIL_LENGTH ? [] : (value.match(EMAIL) ?? []);
}

/** For each address in `value`: the words and numbers of its local part without any `+tag`, then its domain as one word. */
export function normalizeEmail(value: string): string | undefined {
  if (value.length > MAX_EMAIL_LENGTH) return undefined;
  const addresses = Array.from(transliterateText(value).matchAll(EMAIL), ([, localPart, domain]) => {
    const mailbox = localPart.replace(/(?<=.)\+.*/, '');
    // Gmail ignores the dots of a local part.
    const [name, host] = GMAIL_DOMAIN.test(domain) ? [mailbox.replaceAll('.', ''), 'gmail.com'] : [mailbox, domain];
    return `${name.replace(/\d+/g, ' $& ')} ${host.replace(/[^a-z\d]/g, '')}`;
  });
  return addresses.length > 0 ? separateWords(addresses.join(' ')) : undefined;
}

export function isUrl(value: string): boolean {
  return URL_NOTATION.test(value);
}

/** The host as one word, without `www`, then the words of the path and query, without tracking parameters. */
export function normalizeUrl(value: string): string | undefined {
  const match = URL_PARTS.exec(transliterateText(unescape(value)).replaceAll(' ', '_'));
  if (!match) return undefined;
  const [, host, path = ''] = match;
  return separateWords(`${host.replace(/[.-]/g, '')} ${path.replace(INSIGNIFICANT_URL_PART, '')}`);
}
