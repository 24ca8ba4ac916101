import type { Domain, Fields } from '../domain.js';
import { changeDigit } from '../text-noise.js';
import { addDays, type Vocabulary } from '../vocabulary.js';

const SIZES = [100, 150, 200, 250, 330, 400, 750, 1500, 2000, 5000];
const COLOURS = 'Black White Red Blue Green Silver Grey'.split(' ');

export function createProductDomain(vocabulary: Vocabulary): Domain {
  const { sampler, faker } = vocabulary;
  const nextBrand = vocabulary.createPool(vocabulary.nextStem, 0.3);
  const nextType = vocabulary.createPool(() => faker.commerce.product(), 0.5);
  const variantField = sampler.pickItem(['size', 'size', 'model', 'model', 'colour']);
  const priceDeviation = sampler.pickItem([0, 0, 0.03, 0.15]);
  const nextPrice = (): string => (sampler.nextLogUniform(2, 900) - 0.01).toFixed(2);
  const createRecord = (): Fields => ({
    brand: nextBrand(),
    title: `${vocabulary.nextAdjective()} ${nextType()}`,
    size: `${sampler.pickItem(SIZES)} ${sampler.pickItem(['g', 'ml'])}`,
    model: `${faker.string.alpha({ length: 2, casing: 'upper' })}-${sampler.nextDigits(sampler.nextIntBetween(2, 4))}`,
    colour: sampler.pickItem(COLOURS),
    price: nextPrice(),
    barcode: sampler.nextDigits(13),
  });
  const changeVariant = (product: Fields): string => {
    if (variantField === 'size') return product.size.replace(/\d+/, String(sampler.pickItem(SIZES)));
    return variantField === 'model' ? changeDigit(product.model, sampler) : sampler.pickItem(COLOURS);
  };
  return {
    kinds: {
      brand: 'category',
      title: 'text',
      [variantField]: variantField === 'size' ? 'quantity' : 'text',
      ...(sampler.nextBoolean() && { price: 'number' }),
      ...(sampler.nextBoolean(0.15) && { barcode: 'code' }),
    },
    nameFields: ['title'],
    joins: { name: sampler.nextBoolean(0.7) ? ['brand', 'title', variantField] : ['brand', 'title'] },
    createRecord,
    addDrift: (product) => ({
      ...product,
      price: product.price && (Number(product.price) * Math.exp(priceDeviation * sampler.nextNormal())).toFixed(2),
    }),
    lookalikes: [
      (product) => {
        const variant = changeVariant(product);
        if (variant === product[variantField]) return product;
        const price = sampler.nextBoolean() ? product.price : nextPrice();
        return { ...product, [variantField]: variant, price, barcode: sampler.nextDigits(13) };
      },
    ],
  };
}

export function createPaymentDomain(vocabulary: Vocabulary): Domain {
  const { sampler } = vocabulary;
  const nextPayee = vocabulary.createPool(() => `${vocabulary.nextStem()} ${vocabulary.nextNoun()}`);
  const [maxDelayDays, maxFeeRate] = [sampler.pickItem([0, 2, 5, 10]), sampler.pickItem([0, 0, 0.005, 0.03])];
  const nextAmount = (): string => (sampler.nextLogUniform(200, 500_000) / 100).toFixed(2);
  const nextReference = (): string => `INV-${sampler.nextDigits(6)}`;
  return {
    kinds: { payee: 'text', date: 'date', amount: 'number', ...(sampler.nextBoolean(0.3) && { reference: 'code' }) },
    nameFields: ['payee'],
    joins: { description: ['payee', 'reference'] },
    createRecord: () => ({
      payee: nextPayee(),
      date: vocabulary.nextDate(2021, 2),
      amount: nextAmount(),
      reference: nextReference(),
    }),
    addDrift: (payment) => ({
      ...payment,
      date: payment.date && addDays(payment.date, sampler.nextInt(maxDelayDays + 1)),
      amount: payment.amount && (Number(payment.amount) * (1 - maxFeeRate * sampler.next())).toFixed(2),
    }),
    lookalikes: [
      (payment) => ({
        ...payment,
        date: addDays(payment.date, sampler.pickItem([30, 61, 91])),
        reference: nextReference(),
      }),
      (payment) => ({ ...payment, amount: nextAmount(), reference: nextReference() }),
    ],
  };
}
