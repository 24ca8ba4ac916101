import { detachString } from '../../../graph/collections/interner.js';
import type { XlsxArchive } from './archive.js';

/** Concatenates the runs of a cell or a shared string, without their phonetic guides. */
export class RichTextBuilder {
  private text = '';
  private isPhonetic = false;

  onOpenTag(name: string): void {
    if (name === 'rPh') this.isPhonetic = true;
  }

  onCloseTag(name: string, text: string): void {
    if (name === 'rPh') this.isPhonetic = false;
    else if (name === 't' && !this.isPhonetic) this.text += text;
  }

  flush(): string {
    const text = unescapeText(this.text);
    this.text = '';
    return text;
  }
}

/** Decodes escapes such as `_x000D_`, which represent characters that XML cannot contain. */
export function unescapeText(storedText: string): string {
  const unescape = (_: string, hex: string): string => String.fromCharCode(parseInt(hex, 16));
  return detachString(storedText.includes('_x') ? storedText.replace(/_x([\da-fA-F]{4})_/g, unescape) : storedText);
}

export async function readSharedStrings(archive: XlsxArchive, path: string): Promise<string[]> {
  const [strings, richText] = [[] as string[], new RichTextBuilder()];
  await archive.readPart(path, {
    onOpenTag: (name) => richText.onOpenTag(name),
    onCloseTag: (name, text) => (name === 'si' ? strings.push(richText.flush()) : richText.onCloseTag(name, text)),
  });
  return strings;
}
