import { Monitor, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';

const THEMES = {
  system: { Icon: Monitor, next: 'light' },
  light: { Icon: Sun, next: 'dark' },
  dark: { Icon: Moon, next: 'system' },
} as const;

const useTheme = create(persist((): { theme: keyof typeof THEMES } => ({ theme: 'system' }), { name: 'kgfuse.theme' }));

function applyTheme(): void {
  document.documentElement.dataset.theme = useTheme.getState().theme;
}
applyTheme();
useTheme.subscribe(applyTheme);

export function ThemeButton(): ReactNode {
  const { theme } = useTheme();
  const { Icon, next } = THEMES[theme];
  const label = `Theme: ${theme}. Switch to ${next}`;
  return (
    <button
      className="button plain"
      aria-label={label}
      title={label}
      onClick={() => useTheme.setState({ theme: next })}
    >
      <Icon />
    </button>
  );
}
