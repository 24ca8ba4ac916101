import { type ReactNode, useState } from 'react';
import { sendMutation } from '../../api/client';
import type { DecisionSummary } from '../../api/fragments';
import { graphql } from '../../api/graphql';
import { useViewer } from '../../api/viewer';
import { DecisionDescription } from '../../components/decisions';
import { ActionDialog } from '../../components/dialogs';
import { getDecisionEntities } from '../outbox/outbox-entry';
import { removeUndoEntries } from '../outbox/undo-stack';

const UndoDecision = graphql(`
  mutation UndoDecision($id: ID!) {
    result: undoDecision(id: $id) {
      ... on Decision { id }
      ... on Error { code message }
    }
  }
`);

/** Undoes an effective decision of any author. It asks for confirmation, since a live update may have moved the row. */
export function UndoButton(decision: DecisionSummary): ReactNode {
  const { id, verdict, left, right } = decision;
  const { isCurator } = useViewer();
  const [isDialogOpen, setIsDialogOpen] = useState(false);
  const undoDecision = async (): Promise<void> => {
    await sendMutation(UndoDecision, { id });
    removeUndoEntries((entry) => {
      const entities = getDecisionEntities(entry);
      return entry.verdict === verdict && entities.left?.id === left?.id && entities.right?.id === right?.id;
    });
  };
  return (
    isCurator && (
      <>
        <button
          className="link"
          onClick={({ currentTarget }) => {
            // The dialog restores the focus on closing, and by then this button may be unmounted.
            currentTarget.closest<HTMLElement>('[tabindex]')?.focus();
            setIsDialogOpen(true);
          }}
        >
          Take back
        </button>
        {isDialogOpen && (
          <ActionDialog
            title="Take this decision back?"
            submitLabel="Take back"
            onSubmit={undoDecision}
            onClose={() => setIsDialogOpen(false)}
          >
            <p className="row">
              <DecisionDescription {...decision} />
            </p>
          </ActionDialog>
        )}
      </>
    )
  );
}
