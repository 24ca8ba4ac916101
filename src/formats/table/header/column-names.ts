import { splitWords } from '../../../graph/text/fold.js';

/** Words that name columns, in English, German, French, Spanish, Italian, Portuguese, Dutch and Russian. */
const COLUMN_WORDS = new Set(
  `id uri iri url key code no number ref sku name names surname forename title label term word keyword text value item
  entity entry list description type kind category class group team club status note comment column field person people
  customer client contact member user employee staff student patient guest author artist owner supplier vendor
  organization organisation institution business firm employer product brand model film movie book song album species
  account holder applicant candidate participant attendee player coach speaker teacher pupil doctor physician manager
  director actor singer band donor sponsor partner manufacturer publisher retailer distributor provider contractor tenant borrower
  recipient sender subscriber buyer seller agent agency charity bank hospital airline airport venue drug gene disease
  journal article paper project department office branch sector industry role job occupation position gender nationality
  city town country state region place location address street email mail phone date year age born
  geschaftspartner lieferant hersteller mitarbeiter mitglied teilnehmer unternehmen fournisseur proveedor
  vorname nachname kunde kunden firma titel bezeichnung produkt stadt ort land nom prenom titre ville pays societe
  entreprise produit nombre apellido apellidos cliente empresa ciudad pais titulo producto nome cognome azienda citta
  cidade naam klant bedrijf plaats имя фамилия фио название наименование город 姓名 名称 名前 氏名 이름`.split(/\s+/),
);
/** These also end names, as in `Ford Motor Company` and `Mexico City`, and so count only without a proper name. */
const GENERIC_WORDS = new Set([
  'company',
  'companies',
  'school',
  'university',
  'hotel',
  'restaurant',
  'store',
  'full',
  'first',
  'last',
  'given',
  'family',
  'home',
  'legal',
  'of',
  'the',
]);
const DECISIVE_WORDS = new Set([
  'name',
  'names',
  'id',
  'title',
  'label',
  'list',
  'number',
  'code',
  'address',
  'nom',
  'nombre',
  'nome',
]);

/** Whether `cell` is worded like a column name: it ends in a word such as `name`, or consists of column words. */
export function isColumnName(cell: string): boolean {
  const words = splitWords(cell.replace(/\(.*\)/, ''));
  const isDecisive = (word: string): boolean => DECISIVE_WORDS.has(word) || word.endsWith('name');
  return (
    isDecisive(words[0]) ||
    isDecisive(words[words.length - 1]) ||
    words.every((word) => GENERIC_WORDS.has(word) || isColumnWord(word)) ||
    cell.endsWith(':')
  );
}

/** Whether `cell` has a column word among others, as `Billing Contact` has, but also `Mexico City`. */
export function containsColumnWord(cell: string): boolean {
  return splitWords(cell).some(isColumnWord);
}

function isColumnWord(word: string): boolean {
  return [word, word.replace(/s$/, ''), word.replace(/ies$/, 'y')].some((form) => COLUMN_WORDS.has(form));
}
