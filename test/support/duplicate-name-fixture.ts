const TURTLE = `@prefix : <http://example.org/> . @prefix o: <http://example.org/ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
o:Person rdfs:subClassOf o:Agent . o:Band rdfs:subClassOf o:Agent .
:ada a o:Person ; rdfs:label "Ada Lovelace" ; o:altName "Augusta Byron" ; o:birthDate "1815-12-10" ; o:bornIn :london .
:goedel a o:Person ; rdfs:label "Kurt Gödel" ; o:badge "K-4471" ; o:serial "007" .
:mao a o:Person ; rdfs:label "毛泽东"@zh .
:smith1 a o:Person ; rdfs:label "John Smith" ; o:year "1950" ; o:bornIn :paris ; o:badge "K-4472" .
:smith2 a o:Person ; rdfs:label "John Smith" ; o:year "1951" ; o:bornIn :paris-tx .
:smith3 a o:Person ; rdfs:label "John Smith" ; o:bornIn :london .
:london a o:City ; rdfs:label "London" . :paris a o:City ; rdfs:label "Paris" . :paris-tx a o:City ; rdfs:label "Paris" .
:london-band a o:Band, o:Trio ; rdfs:label "London" .
:iraq rdfs:label "Iraq" . :apollo rdfs:label "The Flight Plan of the Lunar Mission Apollo 13" .
:nothing rdfs:label "N/A" . :Isle_of_Wight o:near :london .
<http://example.org/a&b+c%C3%A9?d=1#e> rdfs:label "<script>alert(1)</script>" ; o:motto "\\"><img src=x>" .
`;
const sameNamePeople = Array.from({ length: 120 }, (_, index) => {
  return `:wei${index} rdfs:label "Wei Zhang" ; o:birthDate "1980-${1 + (index % 12)}-${1 + Math.floor(index / 12)}" ; o:bornIn :${index === 77 ? 'paris' : 'xian'} .`;
});

/** People and places with duplicate names, among them 120 people with one name. */
export const createDuplicateNameFile = () => new File([TURTLE, sameNamePeople.join('\n')], 'people.ttl');
