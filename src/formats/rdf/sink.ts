import { detachString } from '../../graph/collections/interner.js';
import type { GraphFile } from '../io/graph-file.js';
import { ExpansionLimit, MAX_STATEMENT_LENGTH } from '../io/reading-limits.js';
import { createTermFactory, type Quad, type Term } from './terms.js';

/** Adds one file's statements to a graph. */
export class RdfSink {
  readonly factory = createTermFactory();
  readonly baseIri: string;
  /** Limits the expansion of long prefixes that are used many times. Each reader must call its `recordInput`. */
  readonly expansionLimit = new ExpansionLimit('its prefixes expand it', 4 * MAX_STATEMENT_LENGTH);

  constructor(private readonly file: GraphFile) {
    this.baseIri = file.options.baseIri ?? 'file:///';
  }

  addQuad({ subject, predicate, object, graph }: Quad): void {
    const { builder, reporter } = this.file;
    const subjectId = this.getTermId(subject);
    if (object.termType === 'Literal') {
      this.expansionLimit.recordOutput(subjectId.length + predicate.value.length + object.datatype.length);
      builder.addLiteral(subjectId, predicate.value, detachString(object.value), object.language, object.datatype);
    } else {
      const objectId = this.getTermId(object);
      this.expansionLimit.recordOutput(subjectId.length + predicate.value.length + objectId.length);
      builder.addTriple(subjectId, predicate.value, objectId);
    }
    if (graph.termType !== 'DefaultGraph') reporter.record('graph names of statements', graph.value);
  }

  addPrefix(prefix: string, namespace: string): void {
    this.file.builder.addPrefix(prefix, namespace);
  }

  private getTermId(term: Term | Quad): string {
    if (term.termType === 'NamedNode') return term.value;
    if (term.termType === 'BlankNode') return `_:${this.file.idScope}${term.value}`;
    if (term.termType !== 'Quad') return JSON.stringify(term.value);
    // A quoted triple is an entity of its own, and is not asserted.
    return `<<${this.getTermId(term.subject)} ${term.predicate.value} ${this.getTermId(term.object)}>>`;
  }
}
