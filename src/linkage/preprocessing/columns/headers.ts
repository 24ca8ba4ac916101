/** Patterns for `Column.header`, which is lower-case words without accents. */
export const HEADERS = {
  personName: matchWords(`
    (first|given|middle|last|family|maiden|nick|fore|sur|christian|person|patient|artist|[fml]).?names?
    (vor|nach|familien)name prenom apellidos? cognome sobrenome voornaam achternaam имя фамилия фио 姓名`),
  /** A header that ends in a person's role, optionally followed by `name`. */
  personRole:
    /(?:^| )(?:author|director|actor|writer|editor|composer|inventor|coauthor|starring|person)s?(?: names?)?$/,
  organization: matchWords(`
    (company|organi[sz]ation|org|business|firm|employer|manufacturer|supplier|vendor|publisher|institution|agency|legal)(.?name)?$
    firma firmenname unternehmen empresa entreprise societe raison.sociale`),
  address: matchWords(
    '(street|home|billing|shipping)?address(line)? addr street strasse straße anschrift adresse direccion indirizzo адрес',
  ),
  date: matchWords(`
    (birth|start|end)?date dob dod birthday born died birth$ death$ timestamp datetime created updated modified released
    (geburts)?datum fecha naissance nacimiento nascita дата`),
  year: matchWords('(birth)?year yr yob (geburts)?jahr annee ano anno год'),
  postcode: matchWords('zip(code)? post(al)?.?code postal plz postleitzahl cep pincode'),
  code: matchWords(`
    id identifier code key no nr num number (kunden|haus)?nummer numero ref reference registration account licen[cs]e
    passport serial sku mpn ssn nhs npi ein vat iban isbn issn ean upc gtin barcode doi cas duns lei cik siren siret`),
  measure: matchWords(`
    (number|num|no).of count total amount price cost salary income revenue balance value population age size weight
    height width length duration runtime area quantity qty score rating`),
  sex: matchWords('sex gender geschlecht sexe sexo genero sesso geslacht пол 性别'),
  coordinates: matchWords('coord(inate)?s? geo location position point lat.?(lon|lng|long)'),
} as const;

/** Matches any of the whitespace-separated `patterns` as whole words. */
function matchWords(patterns: string): RegExp {
  const alternatives = patterns.trim().split(/\s+/);
  return new RegExp(`(?:^| )(?:${alternatives.join('|')})(?: |$)`);
}
