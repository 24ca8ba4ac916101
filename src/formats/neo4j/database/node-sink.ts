import type { Node } from 'neo4j-driver';
import { InputError } from '../../../common/errors.js';
import type { GraphBuilder } from '../../../graph/graph-builder.js';
import { isAnonymousIdHeader } from '../../../graph/text/serial-numbers.js';
import type { FileReporter } from '../../io/read-report.js';
import { addNodeLabel } from '../node-labels.js';
import { isLabelAllowed, type LabelGroup } from './label-groups.js';
import type { Neo4jSource } from './source.js';
import { isEmbedding, type LiteralValue, toLiteralValue } from './values.js';

const MAX_EXAMPLE_LENGTH = 200;

/** Adds nodes to a graph as entities, and checks that their ids are unique. */
export class NodeSink {
  readonly idsByElementId = new Map<string, string>();
  private readonly groupsById = new Map<string, LabelGroup>();

  constructor(
    private readonly builder: GraphBuilder,
    private readonly reporter: FileReporter,
    private readonly source: Neo4jSource,
  ) {}

  add(node: Node, group: LabelGroup): void {
    const id = this.assignId(node, group);
    for (const label of node.labels)
      if (isLabelAllowed(this.source.connection, label)) addNodeLabel(this.builder, id, label);
    for (const [name, propertyValue] of Object.entries<unknown>(node.properties)) {
      // An id property named `id` provides the ids but no attribute.
      if (name === group.idProperty && isAnonymousIdHeader(name)) continue;
      if (isEmbedding(propertyValue)) this.reporter.record('long lists of floats, taken for embeddings', name);
      else
        for (const item of Array.isArray(propertyValue) ? propertyValue : [propertyValue])
          this.addValue(id, name, toLiteralValue(item));
    }
  }

  private assignId(node: Node, group: LabelGroup): string {
    const { label, idProperty } = group;
    const key = toLiteralValue(node.properties[idProperty]);
    if (!key || key.text.trim() === '') {
      throw new InputError(
        `A node with the label "${label}" has no id in its property "${idProperty}": ${describeNode(node)}`,
      );
    }
    // With a colon instead of a slash the id would look like an IRI, and equal IRIs in both graphs are matched.
    const id = this.source.idsByLabel ? `${label}/${key.text}` : key.text;
    const previousGroup = this.groupsById.get(id);
    if (previousGroup === group) {
      throw new InputError(
        `Two nodes with the label "${label}" have the ${idProperty} "${key.text}". Name another id property`,
      );
    }
    if (previousGroup) {
      throw new InputError(
        `Nodes with the labels "${previousGroup.label}" and "${label}" both have the id "${id}". Take ids by label, or name another id property`,
      );
    }
    this.groupsById.set(id, group);
    this.idsByElementId.set(node.elementId, id);
    return id;
  }

  private addValue(id: string, name: string, value: LiteralValue | undefined): void {
    if (!value) this.reporter.record('values that are no literals, such as vectors', name);
    else if (value.text !== '') this.builder.addLiteral(id, name, value.text, '', value.datatype);
  }
}

function describeNode({ elementId, properties }: Node): string {
  const pairs = Object.entries<unknown>(properties).map(
    ([name, value]) => `${name}: ${toLiteralValue(value)?.text ?? '…'}`,
  );
  return `{${pairs.join(', ').slice(0, MAX_EXAMPLE_LENGTH)}}, with the element id ${elementId}`;
}
