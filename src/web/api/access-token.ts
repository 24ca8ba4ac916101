const STORAGE_KEY = 'kgfuse.token';

/** Read once, so that a sign-in in another tab cannot change this page's principal. */
let token = sessionStorage.getItem(STORAGE_KEY) ?? localStorage.getItem(STORAGE_KEY);

// Signing out in one tab ends a persistent sign-in in all tabs.
addEventListener('storage', ({ key, oldValue }) => key === STORAGE_KEY && oldValue === token && location.reload());

export function hasToken(): boolean {
  return token !== null;
}

/** Used as HTTP headers and as the WebSocket's connectionParams. */
export function getAuthHeaders(): Record<string, string> {
  return token === null ? {} : { authorization: `Bearer ${token}` };
}

/** @param isPersistent Whether the token outlives this tab. */
export function storeToken(newToken: string, isPersistent: boolean): void {
  clearStoredToken();
  token = newToken;
  (isPersistent ? localStorage : sessionStorage).setItem(STORAGE_KEY, newToken);
}

/** Takes effect at the next page load. */
export function clearStoredToken(): void {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(STORAGE_KEY);
}
