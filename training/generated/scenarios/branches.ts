import type { Dataset, Row } from '../../dataset.js';
import type { Fields } from '../domain.js';
import { createOrganizationDomain } from '../domains/parties.js';
import { createNoise } from '../record-noise.js';
import type { Vocabulary } from '../vocabulary.js';

const BRANCH_KINDS = { name: 'organization', street: 'street', postcode: 'code', phone: 'phone' } as const;
const COMPANY_FIELDS = ['company', 'website', 'contact'];
const LISTING_FIELDS = ['listing', 'status', 'plan', 'reference'];

/**
 * Generates the branches of companies, as several listings describe them. Two branches of one company in one listing
 * share more words than two listings of one branch do, but differ in their address.
 */
export function generateBranches(vocabulary: Vocabulary, entityCount: number): Dataset {
  const { sampler, faker } = vocabulary;
  const domain = { ...createOrganizationDomain(vocabulary), kinds: BRANCH_KINDS, updates: [] };
  const addNoise = createNoise(domain, sampler.nextFloat(0.02, 0.25), sampler);
  const optionalColumns = [...COMPANY_FIELDS, ...LISTING_FIELDS, 'postcode', 'phone'].filter(() =>
    sampler.nextBoolean(0.7),
  );
  const columns = ['name', 'street', ...optionalColumns];
  const createListing = (): ((branch: Fields) => Row) => {
    const omittedColumns = optionalColumns.filter((column) => column !== 'listing' && sampler.nextBoolean(0.35));
    const nameParts = sampler.pickItem([['company', 'site'], ['company', 'site'], ['company'], ['site']]);
    const [listing, nextStatus, nextPlan] = [
      vocabulary.nextPseudoword(),
      ...[0, 1].map(() => vocabulary.createPool(vocabulary.nextNoun, 0)),
    ] as [string, () => string, () => string];
    return (branch) => {
      const name =
        nameParts
          .map((part) => branch[part])
          .join(' ')
          .trim() || branch.company;
      const fields: Fields = {
        ...addNoise({ ...branch, name }),
        listing,
        status: nextStatus(),
        plan: nextPlan(),
        reference: sampler.nextDigits(6),
      };
      return columns.map((column) => (omittedColumns.includes(column) ? '' : fields[column]));
    };
  };
  const listings = Array.from({ length: sampler.nextIntBetween(1, 8) }, createListing);
  const [chainRate, coverage, sharedPhoneRate] = [
    sampler.nextFloat(0.05, 0.4),
    sampler.nextFloat(0.2, 0.8),
    sampler.nextFloat(0, 0.5),
  ];
  const entities: Row[][][] = [];
  while (entities.length < entityCount) {
    const company = domain.createRecord();
    const shared = { company: company.name, website: company.website, contact: faker.person.fullName() };
    const branchCount = sampler.nextBoolean(chainRate) ? sampler.nextLogUniform(2, 30) : 1;
    for (let index = 0; index < branchCount; index++) {
      const branch = {
        ...shared,
        ...vocabulary.nextAddress(company.city),
        site: branchCount > 1 ? `${vocabulary.nextStem()} ${vocabulary.nextNoun()}` : '',
        phone: sampler.nextBoolean(sharedPhoneRate) ? company.phone : vocabulary.nextPhone(),
      };
      const [first, ...others] = sampler.shuffle(listings);
      const occurrences = [
        first,
        ...[first, ...others].filter((listing) => sampler.nextBoolean(listing === first ? 0.1 : coverage)),
      ];
      entities.push([occurrences.map((formatRow) => formatRow(branch))]);
    }
  }
  return { headers: [columns], entities };
}
