import type { Domain, Fields } from '../domain.js';
import { changeDigit } from '../text-noise.js';
import type { Vocabulary } from '../vocabulary.js';

const METRES_PER_DEGREE = 111_000;
const VENUE_TYPES = 'Cafe Pharmacy Bakery Hotel Market Garage School Clinic Library Gym Bar Station'.split(' ');

export function createAddressDomain(vocabulary: Vocabulary): Domain {
  const { sampler } = vocabulary;
  const [unitWord, unitRate] = [
    sampler.pickItem(['Apartment ', 'Unit ', 'Suite ', '#', 'Floor ']),
    sampler.pickItem([0.15, 0.5, 1]),
  ];
  const hasUnitColumn = sampler.nextBoolean(0.3);
  const isUnitFirst = sampler.nextBoolean();
  const nextUnit = (): string =>
    `${unitWord}${sampler.nextLogUniform(1, 40)}${sampler.pickItem(['', '', '', 'A', 'B'])}`;
  const formatAddress = (building: Fields, unit: string): Fields => {
    const parts = hasUnitColumn
      ? [building.building]
      : isUnitFirst
        ? [unit, building.building]
        : [building.building, unit];
    return { ...building, unit, street: parts.filter(Boolean).join(', ') };
  };
  return {
    kinds: {
      street: 'street',
      ...(hasUnitColumn && { unit: 'text' }),
      ...vocabulary.pickFields({ city: 'category', postcode: 'code' }, 1),
    },
    nameFields: ['street'],
    joins: { address: ['street', 'unit', 'city', 'postcode'] },
    createRecord() {
      const address = vocabulary.nextAddress();
      return formatAddress({ ...address, building: address.street }, sampler.nextBoolean(unitRate) ? nextUnit() : '');
    },
    lookalikes: [
      (address) => formatAddress(address, address.unit && nextUnit()),
      (address) => formatAddress({ ...address, building: changeDigit(address.building, sampler) }, address.unit),
    ],
  };
}

/** Either venues in one city, some of which belong to chains, or settlements in a large region. */
export function createPlaceDomain(vocabulary: Vocabulary): Domain {
  const { sampler } = vocabulary;
  const isCity = sampler.nextBoolean(0.65);
  const extentMetres = isCity ? sampler.nextLogUniform(3000, 20_000) : sampler.nextLogUniform(100_000, 800_000);
  const errorMetres = isCity ? sampler.nextLogUniform(2, 60) : sampler.nextLogUniform(20, 1500);
  const centre = { latitude: String(sampler.nextFloat(-40, 55)), longitude: String(sampler.nextFloat(-120, 140)) };
  const movePoint = ({ latitude, longitude }: Fields, metres: number): Fields => {
    const addOffset = (degrees: string): string =>
      (Number(degrees) + (sampler.nextNormal() * metres) / METRES_PER_DEGREE).toFixed(6);
    return { latitude: addOffset(latitude), longitude: addOffset(longitude) };
  };
  const nextVenue = (): string => `${vocabulary.nextStem()} ${sampler.pickItem(VENUE_TYPES)}`;
  const [nextChain, chainRate] = [vocabulary.createPool(nextVenue, 0.01), sampler.pickItem([0, 0.1, 0.3])];
  const nextName = (): string =>
    !isCity ? vocabulary.faker.location.city() : sampler.nextBoolean(chainRate) ? nextChain() : nextVenue();
  const createRecord = (): Fields => ({
    ...vocabulary.nextAddress(),
    ...movePoint(centre, extentMetres),
    name: nextName(),
    phone: vocabulary.nextPhone(),
  });
  return {
    kinds: {
      name: 'text',
      latitude: 'coordinate',
      longitude: 'coordinate',
      ...(isCity &&
        sampler.nextBoolean() &&
        vocabulary.pickFields({ street: 'street', postcode: 'code', phone: 'phone' })),
    },
    nameFields: ['name'],
    joins: { location: ['latitude', 'longitude'] },
    createRecord,
    addDrift: (place) => ({ ...place, ...movePoint(place, errorMetres) }),
    lookalikes: [
      (place) => ({ ...createRecord(), name: place.name }),
      (place) => {
        const name = nextName();
        return name === place.name
          ? place
          : { ...place, ...movePoint(place, 3 * errorMetres), name, phone: vocabulary.nextPhone() };
      },
    ],
  };
}
