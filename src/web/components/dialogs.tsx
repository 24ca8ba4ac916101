import { useMutation } from '@tanstack/react-query';
import { Trash2, X } from 'lucide-react';
import { type ReactNode, useId, useLayoutEffect, useRef, useState } from 'react';
import { ErrorAlert, Spinner } from './alerts';
import { createSubmitHandler } from './forms';

interface DialogProps {
  readonly title: string;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

/** A modal that is open while it is rendered. The browser traps the focus, and restores it on closing. */
export function Dialog({ title, onClose, children }: DialogProps): ReactNode {
  const dialogRef = useRef<HTMLDialogElement>(null);
  const headingId = useId();
  useLayoutEffect(() => {
    const element = dialogRef.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialogRef} aria-labelledby={headingId} onCancel={onClose}>
      <h2 id={headingId}>{title}</h2>
      {children}
      <button className="button plain close" aria-label="Close" onClick={onClose}>
        <X />
      </button>
    </dialog>
  );
}

interface ActionDialogProps extends DialogProps {
  readonly submitLabel: string;
  readonly isDestructive?: boolean;
  readonly onSubmit: (form: FormData) => Promise<unknown>;
}

/** A form that closes when `onSubmit` resolves, and shows the error if it rejects. */
export function ActionDialog({
  submitLabel,
  isDestructive,
  onSubmit,
  children,
  ...dialogProps
}: ActionDialogProps): ReactNode {
  const { mutate, isPending, error } = useMutation({ mutationFn: onSubmit, onSuccess: dialogProps.onClose });
  return (
    <Dialog {...dialogProps}>
      <form
        className="stack"
        onSubmit={createSubmitHandler((form) => {
          if (!isPending) mutate(form);
        })}
      >
        {children}
        <ErrorAlert error={error} />
        <div className="row end">
          <button type="button" className="button" onClick={dialogProps.onClose}>
            Cancel
          </button>
          <button className={`button ${isDestructive ? 'danger' : 'primary'}`} aria-disabled={isPending}>
            {isPending && <Spinner />} {submitLabel}
          </button>
        </div>
      </form>
    </Dialog>
  );
}

interface DeleteButtonProps {
  readonly name: string;
  readonly onDelete: () => Promise<unknown>;
  /** Describes what the deletion removes. */
  readonly children: ReactNode;
}

export function DeleteButton({ name, onDelete, children }: DeleteButtonProps): ReactNode {
  const [isDialogOpen, setIsDialogOpen] = useState(false);
  return (
    <>
      <button
        className="button plain"
        aria-label={`Delete ${name}`}
        title="Delete"
        onClick={() => setIsDialogOpen(true)}
      >
        <Trash2 />
      </button>
      {isDialogOpen && (
        <ActionDialog
          title={`Delete ${name}?`}
          submitLabel="Delete"
          isDestructive
          onSubmit={onDelete}
          onClose={() => setIsDialogOpen(false)}
        >
          <p>{children} This cannot be undone.</p>
        </ActionDialog>
      )}
    </>
  );
}
