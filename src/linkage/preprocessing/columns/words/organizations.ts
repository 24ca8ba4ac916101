import { rewriteNumerals } from './numerals.js';
import { createSynonymRewriter } from './synonyms.js';
import { separateWords, tokenizeText, transliterateText } from './tokenize.js';

/** By canonical word: the other spellings, without `and`. Dotted forms such as `L.L.C.` are derived. */
const LEGAL_FORMS: Readonly<Record<string, string>> = {
  inc: 'incorporated, incorporation',
  corp: 'corporation, corpn',
  co: 'company, comp, compagnie, cie, compania, cia',
  ltd: 'limited',
  ltda: 'limitada',
  llc: 'limited liability company, limited liability co, ltd liability company, ltd liability comp, ltd liability co',
  llp: 'limited liability partnership',
  lp: 'limited partnership',
  plc: 'public limited company, public ltd co',
  pty: 'proprietary',
  pvt: 'private, pte',
  gmbh: 'gesellschaft mit beschrankter haftung, gesellschaft mit beschraenkter haftung, gesellschaft mbh, ges mbh, gesmbh',
  ag: 'aktiengesellschaft',
  kg: 'kommanditgesellschaft',
  ohg: 'offene handelsgesellschaft',
  ev: 'eingetragener verein',
  sa: 'societe anonyme, sociedad anonima, sociedade anonima, spolka akcyjna',
  sarl: 'societe a responsabilite limitee, sa rl',
  sas: 'societe par actions simplifiee',
  sl: 'sociedad limitada',
  spa: 'societa per azioni',
  srl: 'societa a responsabilita limitata, sociedad de responsabilidad limitada',
  bv: 'besloten vennootschap',
  nv: 'naamloze vennootschap',
  ab: 'aktiebolag, aktiebolaget',
  as: 'aktieselskab, aksjeselskap, anonim sirketi, akciova spolecnost',
  aps: 'anpartsselskab',
  oy: 'osakeyhtio',
  spzoo: 'sp z o o, sp z oo, spolka z ograniczona odpowiedzialnoscia',
  sro: 'spol s r o, spolecnost s rucenim omezenym',
  kft: 'korlatolt felelossegu tarsasag',
  ooo: 'obshchestvo s ogranichennoy otvetstvennostyu',
  jsc: 'joint stock company',
  kk: 'kabushiki kaisha, kabushiki gaisha',
  bhd: 'berhad',
  sdn: 'sendirian',
};
const ABBREVIATIONS: Readonly<Record<string, string>> = {
  assn: 'association, assoc',
  bros: 'brothers',
  center: 'centre, ctr',
  dept: 'department',
  group: 'grp',
  holdings: 'hldgs',
  international: 'intl',
  management: 'mgmt',
  manufacturing: 'mfg',
  national: 'natl',
  services: 'svcs',
  st: 'saint',
};
const LEGAL_FORM_WORDS = Object.keys(LEGAL_FORMS).join('|');
const FINAL_LEGAL_FORM = new RegExp(` (?:${LEGAL_FORM_WORDS})$`);
const NUMERAL_BEFORE_LEGAL_FORM = new RegExp(`^.* (?:xi|[iv])(?= (?:${LEGAL_FORM_WORDS})$)`);
const STOP_WORD = /^the | the$| and(?= )/g;

const rewriteLegalForms = createSynonymRewriter({
  ...ABBREVIATIONS,
  ...Object.fromEntries(
    Object.entries(LEGAL_FORMS).map(([word, spellings]) => [word, `${spellings}, ${word.split('').join(' ')}`]),
  ),
});

/** The words of an organization's name, with one word for each legal form, and without `&`, `and` or a leading `the`. */
export function normalizeOrganization(value: string): string {
  const words = rewriteLegalForms(tokenizeText(transliterateText(value)).replace(STOP_WORD, ''));
  return rewriteNumerals(words.replace(NUMERAL_BEFORE_LEGAL_FORM, rewriteNumerals));
}

export function hasLegalForm(value: string): boolean {
  return FINAL_LEGAL_FORM.test(rewriteLegalForms(separateWords(transliterateText(value))));
}
