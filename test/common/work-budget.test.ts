import { expect, test } from 'vitest';
import { InputError } from '../../src/common/errors.js';
import { WorkBudget } from '../../src/common/work-budget.js';

test('trySpend succeeds up to the limit, and fails from the first excess onwards', () => {
  const budget = new WorkBudget(10);
  expect([budget.trySpend(4), budget.trySpend(6), budget.isExceeded]).toEqual([true, true, false]);
  expect([budget.trySpend(1), budget.trySpend(0), budget.isExceeded]).toEqual([false, false, true]);
});

test('spend throws an InputError with the given message once the limit is exceeded', () => {
  const budget = new WorkBudget(1, 'Too many rows');
  budget.spend(1);
  expect(() => budget.spend(1)).toThrow(new InputError('Too many rows'));
});
