import { buildGraph, type Triple } from './graphs.js';

const PEOPLE = [
  ['Ada Byron', '1815-12-10', '10 Dec 1815', 'London'],
  ['Alan Turing', '1912-06-23', '23 Jun 1912', 'London'],
  ['Grace Hopper', '1906-12-09', '9 Dec 1906', 'New York'],
  ['Emmy Noether', '1882-03-23', '23 Mar 1882', 'Erlangen'],
  ['Kurt Gödel', '1906-04-28', '3 Jan 1960', 'Brno'],
];

/** Five people and their cities, in two vocabularies. The graphs disagree on one date. */
export function buildPeopleGraphs() {
  return {
    left: buildGraph(
      PEOPLE.flatMap(([, , , city], i): Triple[] => [
        [`l:p${i}`, 'l:bornIn', `l:${city}`],
        [`l:p${i}`, 'l:ns#type', 'l:ns#Person'],
        [`l:${city}`, 'l:ns#type', 'l:ns#City'],
      ]),
      PEOPLE.flatMap(([name, born, , city], i): Triple[] => [
        [`l:p${i}`, 'l:name', name],
        [`l:p${i}`, 'l:born', born],
        [`l:${city}`, 'l:name', city],
      ]),
    ),
    right: buildGraph(
      PEOPLE.flatMap(([, , , city], i): Triple[] => [
        [`r:${city}`, 'r:birthplaceOf', `r:p${i}`],
        [`r:p${i}`, 'r:ns#type', 'r:ns#Human'],
        [`r:${city}`, 'r:ns#type', 'r:ns#Town'],
      ]),
      PEOPLE.flatMap(([name, , born, city], i): Triple[] => [
        [`r:p${i}`, 'r:label', name],
        [`r:p${i}`, 'r:date', born],
        [`r:${city}`, 'r:label', city],
      ]),
    ),
  };
}
