import { useHotkeys } from 'react-hotkeys-hook';

const NON_LATIN_LETTER = /^(?!\p{Script=Latin})\p{Letter}$/u;

/** Binds a keyboard shortcut by character or, on a non-Latin layout, by key position. Key repeats are ignored. */
export function useShortcut(keys: string, onPress: (event: KeyboardEvent) => void, enabled = true): void {
  const createOptions = (isByKeyPosition: boolean): Parameters<typeof useHotkeys>[2] => ({
    enabled,
    useKey: !isByKeyPosition,
    preventDefault: true,
    ignoreEventWhen: ({ repeat, key }) =>
      repeat || NON_LATIN_LETTER.test(key) !== isByKeyPosition || document.querySelector('dialog[open]') !== null,
  });
  useHotkeys(keys, onPress, createOptions(false));
  useHotkeys(keys, onPress, createOptions(true));
}
