import { detachString } from '../../graph/collections/interner.js';
import { type Clause, HEADER_FRAME_TYPE } from './clauses.js';
import { BUILT_IN_ID_SPACES, OBO } from './vocabulary.js';

const ABSOLUTE_IRI = /^(?:(?:https?|ftp|file):\/|urn:|mailto:)/i;
const STANDARD_RELATION = /^(?:BFO|RO):/;

/**
 * The clauses of a document that determine how the others are translated: its id spaces, defaults and typedefs. They
 * are collected in a pass of their own, since typedefs usually follow the terms that use them.
 */
export class Declarations {
  /** The value of the `ontology` tag. */
  ontologyId: string | undefined;
  defaultNamespace: string | undefined;
  /** The namespace of each prefix that an `idspace` clause declares. */
  readonly idSpaces = new Map<string, string>();
  /** The ids of the typedefs that are annotation properties. */
  readonly metadataTags = new Set<string>();
  readonly classLevelRelations = new Set<string>();
  /** The default scope, if any, of each declared synonym type. */
  readonly synonymTypeScopes = new Map<string, string | undefined>();
  /** The xref that replaces each unprefixed typedef id, such as `BFO:0000050` for `part_of`. */
  private readonly formalIds = new Map<string, string>();
  private readonly builtInIdSpaces = new Map(Object.entries(BUILT_IN_ID_SPACES));

  /** @param baseIri The base of unprefixed ids in a document that has no `ontology` tag. */
  constructor(private readonly baseIri: string) {}

  get ontologyIri(): string | undefined {
    const { ontologyId } = this;
    return ontologyId === undefined || ABSOLUTE_IRI.test(ontologyId) ? ontologyId : `${OBO}${ontologyId}.owl`;
  }

  addClause({ frame, tag, value }: Clause): void {
    if (frame.type === HEADER_FRAME_TYPE) {
      if (tag === 'ontology') this.ontologyId = value.readOptionalId();
      if (tag === 'default-namespace') this.defaultNamespace = value.readUnquotedString();
      if (tag === 'idspace') this.idSpaces.set(value.readId(), value.readOptionalQuotedString() ?? value.readId());
      if (tag === 'synonymtypedef') {
        const [typeId, , scope] = [value.readId(), value.readQuotedString(), value.readOptionalId()];
        this.synonymTypeScopes.set(typeId, scope);
      }
    } else if (frame.type === 'Typedef') {
      if (tag === 'is_metadata_tag' && value.readBoolean()) this.metadataTags.add(frame.id);
      if (tag === 'is_class_level' && value.readBoolean()) this.classLevelRelations.add(frame.id);
      if (tag === 'xref' && !frame.id.includes(':')) this.addTypedefXref(frame.id, value.readXref());
    }
  }

  /** Whether `relationId` stands for the id in one of its typedef's xrefs. */
  isShorthand(relationId: string): boolean {
    return this.formalIds.has(relationId);
  }

  resolveRelationId(relationId: string): string {
    return this.resolveId(this.formalIds.get(relationId) ?? relationId);
  }

  resolveId(id: string): string {
    if (ABSOLUTE_IRI.test(id)) return id;
    const colonIndex = id.indexOf(':');
    if (colonIndex < 0) return `${this.getUnprefixedBase()}#${id}`;
    const [prefix, localId] = [id.slice(0, colonIndex), id.slice(colonIndex + 1)];
    const namespace = this.idSpaces.get(prefix) ?? this.builtInIdSpaces.get(prefix);
    if (namespace !== undefined) return namespace + localId;
    // Without the "#", an underscore in the local id would make the IRI's prefix ambiguous.
    return `${OBO}${prefix}_${localId.includes('_') ? '#' : ''}${localId}`;
  }

  private getUnprefixedBase(): string {
    const { ontologyId } = this;
    if (ontologyId === undefined) return this.baseIri;
    return ABSOLUTE_IRI.test(ontologyId) ? ontologyId : OBO + ontologyId;
  }

  private addTypedefXref(relationId: string, xref: string): void {
    const current = this.formalIds.get(relationId);
    if (this.rankXref(xref) > (current === undefined ? 0 : this.rankXref(current)))
      this.formalIds.set(detachString(relationId), detachString(xref));
  }

  /** BFO and RO take precedence over declared id spaces, and those over others. 0 if `xref` is not a prefixed id. */
  private rankXref(xref: string): number {
    if (!/^[^\s:]+:\S+$/.test(xref)) return 0;
    if (STANDARD_RELATION.test(xref)) return 3;
    return this.idSpaces.has(xref.slice(0, xref.indexOf(':'))) ? 2 : 1;
  }
}
