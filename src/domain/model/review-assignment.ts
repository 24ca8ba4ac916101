/** A curator's expiring reservation of left entities for review. They are assigned to no one else until it expires. */
export interface ReviewAssignment {
  readonly alignment: number;
  readonly author: string;
  readonly id: string;
  /** The ids of the reserved left entities. */
  readonly lefts: readonly number[];
  readonly expiresAt: string;
}

export type ReviewAssignmentKey = Pick<ReviewAssignment, 'alignment' | 'author' | 'id'>;
