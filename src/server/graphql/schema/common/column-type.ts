import { COLUMN_TYPES } from '../../../../linkage/task/column-types.js';
import { createEnumType } from './enums.js';

export const ColumnTypeType = createEnumType(
  'ColumnType',
  'The type of a column or attribute, which selects how its values are normalized and compared.',
  COLUMN_TYPES,
  {
    text: 'Any text.',
    'person-name': 'The name of a person, or a part of it.',
    organization: 'The name of a company or an institution.',
    address: 'A street address.',
    phone: 'A phone number.',
    email: 'An e-mail address.',
    url: 'A URL or a domain name.',
    code: 'An identifier, such as a postcode or a part number.',
    date: 'A day, a month or a year.',
    number: 'A number without a unit.',
    quantity: 'A number with a unit.',
    coordinates: 'A latitude and a longitude.',
  },
);
