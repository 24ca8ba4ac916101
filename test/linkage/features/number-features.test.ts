import { expect, test } from 'vitest';
import { alignOntologies, listMatches } from '../../support/ontologies.js';

const MANAGERS = ['Caldby', 'Goldford', 'Pemmore', 'Westham', 'Dunwick', 'Radlow'];
const STRATEGIES = ['Growth', 'Credit', 'Venture', 'Property', 'Energy'];

function describeFunds(lookalike: string): string {
  const funds = MANAGERS.flatMap((manager) =>
    STRATEGIES.map(
      (strategy) => `:${manager}${strategy} schema:name "${manager} ${strategy} Fund" ; :manager :${manager} .`,
    ),
  );
  return `${funds.join('\n')} :lookalike schema:name "Radlow Harbour Opportunities ${lookalike}" ; :manager :Radlow .`;
}

test.each([
  ['Fund II', 'Fund III', false],
  ['Fund 2019', 'Fund 2021', false],
  ['Fund II', 'Fund 2', true],
  ['Fund 2010-11', 'Fund 2010-2011', true],
])('in graphs with edges, the numbers of "%s" and "%s" allow a match: %s', async (left, right, isMatch) => {
  const matches = listMatches(await alignOntologies(describeFunds(left), describeFunds(right)));
  expect(matches).toContain('RadlowGrowth=RadlowGrowth');
  expect(matches.includes('lookalike=lookalike')).toBe(isMatch);
});
