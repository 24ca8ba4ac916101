import { VALUE_SEPARATOR } from '../../dataset.js';
import type { Domain, Fields } from '../domain.js';
import { capitalize, type Vocabulary } from '../vocabulary.js';
import { createNumbering } from './numbering.js';

const NAME_SUFFIXES = ['+', '++', '#', '*', '2', '3', 'X', 'DB', '.js', ' Pro', ' Lite'];
const OPPOSITES = ['upper lower', 'left right', 'acute chronic', 'inner outer', 'primary secondary', 'major minor'].map(
  (pair) => pair.split(' '),
);

/** Films, books and episodes. */
export function createWorkDomain(vocabulary: Vocabulary): Domain {
  const { sampler, faker, nextNoun, nextAdjective } = vocabulary;
  const nextCreator = vocabulary.createPool(() => `${faker.person.firstName()} ${faker.person.lastName()}`);
  const nextGenre = vocabulary.createPool(() => faker.book.genre(), 0.02);
  const numbering = createNumbering(sampler);
  const serialPrefix = sampler.pickItem([' ', ' ', ': Part ', ', Vol. ', ' - Episode ']);
  const titleTemplates = [
    () => `${nextAdjective()} ${nextNoun()}`,
    () => `The ${nextAdjective()} ${nextNoun()}`,
    () => `${nextNoun()} of the ${nextNoun()}`,
    () => `A ${nextNoun()} in ${vocabulary.nextCity()}`,
  ];
  const nextSerial = (): string => serialPrefix + numbering.nextSerial();
  const nextLength = (): string => String(sampler.nextIntBetween(70, 190));
  const createSequel = (work: Fields, suffix: string): Fields =>
    work.series + suffix === work.title
      ? work
      : {
          ...work,
          title: work.series + suffix,
          year: String(Number(work.year) + sampler.nextIntBetween(1, 6)),
          length: nextLength(),
        };
  return {
    kinds: {
      title: 'text',
      ...(sampler.nextBoolean(0.85) && { year: 'number' }),
      ...vocabulary.pickFields({ creator: 'text', genre: 'category', length: 'number' }),
    },
    nameFields: ['title'],
    joins: sampler.nextBoolean(0.3) ? { name: ['title', 'year'] } : {},
    createRecord() {
      const series = sampler.pickItem(titleTemplates)();
      const title = series + (sampler.nextBoolean(numbering.rate / 2) ? nextSerial() : '');
      return {
        series,
        title,
        year: String(sampler.nextIntBetween(1950, 2020)),
        creator: nextCreator(),
        genre: nextGenre(),
        length: nextLength(),
      };
    },
    lookalikes: [
      (work) => createSequel(work, nextSerial()),
      (work) => createSequel(work, sampler.nextBoolean() ? nextSerial() : `: The ${nextNoun()}`),
    ],
  };
}

/** Single words, such as technologies and brands, in which a symbol or a suffix changes the meaning. */
export function createShortNameDomain(vocabulary: Vocabulary): Domain {
  const { sampler } = vocabulary;
  const nextCategory = vocabulary.createPool(vocabulary.nextNoun, 0.01);
  const nextStem = (): string =>
    sampler.nextBoolean(0.15) ? vocabulary.nextPseudoword(1).toUpperCase() : capitalize(vocabulary.nextPseudoword(2));
  return {
    kinds: { name: 'family', ...(sampler.nextBoolean() && { category: 'category' }) },
    nameFields: ['name'],
    createRecord() {
      const stem = nextStem();
      return {
        stem,
        name: stem + (sampler.nextBoolean(0.08) ? sampler.pickItem(NAME_SUFFIXES) : ''),
        category: nextCategory(),
      };
    },
    lookalikes: [(record) => ({ ...record, name: record.stem + sampler.pickItem(NAME_SUFFIXES) })],
  };
}

/** Terms of a controlled vocabulary. Each record shows one name as its label, and some of the others as synonyms. */
export function createTermDomain(vocabulary: Vocabulary): Domain {
  const { sampler } = vocabulary;
  const nextRoot = vocabulary.createPool(
    () => vocabulary.nextPseudoword() + sampler.pickItem(['al', 'ic', 'oid', 'ine']),
    3,
  );
  const nextHead = vocabulary.createPool(() => vocabulary.nextNoun().toLowerCase(), 0.5);
  const [relabelRate, synonymRate, abbreviationRate] = [
    sampler.pickItem([0.03, 0.1, 0.3]),
    sampler.pickItem([0, 0, 0.3, 0.6, 1]),
    sampler.pickItem([0, 0.1, 0.5]),
  ];
  const aliasRate = sampler.nextFloat(0.15, 0.9);
  const createTerm = (modifier: string, root: string, head: string): Fields => {
    const name = `${modifier} ${root} ${head}`.trim();
    const aliases = [
      sampler.nextBoolean(aliasRate / 2) && `${head}, ${modifier} ${root}`.replace('  ', ' '),
      sampler.nextBoolean(aliasRate) &&
        `${modifier} ${vocabulary.nextPseudoword(3)} ${sampler.pickItem(['', head, nextHead()])}`.trim(),
    ];
    const abbreviation = sampler.nextBoolean(abbreviationRate)
      ? `${name.replace(/(\S)\S*\s*/g, '$1')}${sampler.pickItem(['', 's', 'd', 'r'])}`.toUpperCase()
      : '';
    return {
      modifier,
      root,
      head,
      name,
      abbreviation,
      aliases: aliases.filter(Boolean).join(VALUE_SEPARATOR),
      synonym: '',
    };
  };
  const createRecord = (): Fields => {
    const modifier = sampler.pickItem([
      '',
      '',
      '',
      sampler.pickItem(OPPOSITES.flat()),
      `type ${sampler.nextIntBetween(1, 5)}`,
    ]);
    return createTerm(modifier, nextRoot(), nextHead());
  };
  const negateModifier = (modifier: string): string =>
    OPPOSITES.find((pair) => pair.includes(modifier))?.find((word) => word !== modifier) ??
    `type ${sampler.nextIntBetween(1, 5)}`;
  return {
    kinds: { name: 'text', synonym: 'text' },
    nameFields: ['name'],
    hasSynonyms: true,
    createRecord,
    addDrift(term) {
      const aliases = term.aliases.split(VALUE_SEPARATOR).filter(Boolean);
      const label = aliases.length > 0 && sampler.nextBoolean(relabelRate) ? sampler.pickItem(aliases) : term.name;
      const synonyms = [...aliases.filter(() => sampler.nextBoolean(synonymRate)), term.name, term.abbreviation];
      return { ...term, name: label, synonym: synonyms.filter((name) => name && name !== label).join(VALUE_SEPARATOR) };
    },
    lookalikes: [
      ({ modifier, root, head }) => createTerm(negateModifier(modifier), root, head),
      ({ modifier, root }) => createTerm(modifier, root, nextHead()),
      (term) => (term.abbreviation ? { ...createRecord(), abbreviation: term.abbreviation } : term),
    ],
  };
}
