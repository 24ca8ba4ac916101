import { checkMemory } from '../../graph/collections/size-limits.js';
import type { GraphFile } from '../io/graph-file.js';
import { readText } from '../io/source.js';
import { RdfSink } from '../rdf/sink.js';
import { forEachClause, HEADER_FRAME_TYPE } from './clauses.js';
import { Declarations } from './declarations.js';
import { FRAME_TYPES, FrameTranslator } from './frame-translator.js';
import { OwlWriter } from './owl-writer.js';
import { translateHeaderClause } from './translate-header.js';

const MEMORY_CHECK_INTERVAL = 4096;

/** Reads an OBO 1.2 or 1.4 flat file as the RDF of its translation to OWL, without the annotations of axioms. */
export async function readObo(file: GraphFile): Promise<void> {
  const { source, options, reporter } = file;
  const sink = new RdfSink(file);
  const declarations = new Declarations(sink.baseIri);
  let [frameCount, clauseCount] = [0, 0];
  await forEachClause(readText(source, options), (clause) => {
    if (clause.tag === 'id') frameCount++;
    if (++clauseCount % MEMORY_CHECK_INTERVAL === 0) checkMemory();
    declarations.addClause(clause);
  });
  if (frameCount === 0) throw new Error('it has no [Term], [Typedef] or [Instance] frame');
  for (const [prefix, namespace] of declarations.idSpaces) sink.addPrefix(prefix, namespace);

  const context = { declarations, reporter, writer: new OwlWriter(sink) };
  let translator: FrameTranslator | undefined;
  await forEachClause(recordInput(file.openText(), sink), (clause) => {
    const { frame, tag, line } = clause;
    if (frame.type === HEADER_FRAME_TYPE) return translateHeaderClause(clause, context);
    if (tag === 'id') {
      translator?.finish();
      translator = FRAME_TYPES.includes(frame.type) ? new FrameTranslator(frame, context) : undefined;
      if (!translator) reporter.recordAtLine('frames of an unknown type', line, [`[${frame.type}] ${frame.id}`]);
    }
    translator?.addClause(clause);
  });
  translator?.finish();
}

async function* recordInput(text: AsyncIterable<string>, sink: RdfSink): AsyncGenerator<string> {
  for await (const chunk of text) {
    sink.expansionLimit.recordInput(chunk.length);
    yield chunk;
  }
}
