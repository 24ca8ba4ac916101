import { Upload } from 'lucide-react';
import { type DragEvent, type ReactNode, useState } from 'react';

interface DropHandlers {
  readonly onDragOver: (event: DragEvent) => void;
  readonly onDrop: (event: DragEvent) => void;
}

/** Props for an element that accepts dropped files. The drop does not propagate to its ancestors. */
export function createDropHandlers(onFiles: (files: File[]) => void): DropHandlers {
  return {
    onDragOver: (event) => event.preventDefault(),
    onDrop: (event) => {
      event.preventDefault();
      event.stopPropagation();
      if (event.dataTransfer.files.length > 0) onFiles([...event.dataTransfer.files]);
    },
  };
}

interface Props {
  readonly label: string;
  readonly onFiles: (files: File[]) => void;
  readonly children: ReactNode;
}

export function DropZone({ label, onFiles, children }: Props): ReactNode {
  const [isDragOver, setIsDragOver] = useState(false);
  return (
    <label
      className={`drop-zone ${isDragOver ? 'drag-over' : ''}`}
      {...createDropHandlers(onFiles)}
      onDragEnter={() => setIsDragOver(true)}
      onDragLeave={() => setIsDragOver(false)}
      onDropCapture={() => setIsDragOver(false)}
    >
      <input
        type="file"
        multiple
        className="visually-hidden"
        aria-label={label}
        onChange={({ target }) => {
          if (target.files?.length) onFiles([...target.files]);
          // Lets the user select the same file again after correcting it.
          target.value = '';
        }}
      />
      <Upload />
      <span className="strong">Drop a file here, or choose one</span>
      <span className="muted small">{children}</span>
    </label>
  );
}
