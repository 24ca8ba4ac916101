import { LogOut } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { clearStoredToken, hasToken, storeToken } from '../../api/access-token';
import { queryClient } from '../../api/query-client';
import { useViewer } from '../../api/viewer';
import { Alert } from '../../components/alerts';
import { formatQuantity } from '../../components/format';
import { Checkbox, createSubmitHandler } from '../../components/forms';
import { TruncatedText } from '../../components/names';
import { DocumentTitle } from '../../components/page-layout';
import { useOutbox } from '../outbox/outbox';
import { Brand } from './brand';

export function SignInPage({ reason }: { reason?: string }): ReactNode {
  const [token, setToken] = useState('');
  const [isPersistent, setIsPersistent] = useState(false);
  const unsentCount = useOutbox(({ entries }) => entries.length);
  const signIn = (): void => {
    storeToken(token.trim().replace(/^Bearer +/i, ''), isPersistent);
    void queryClient.resetQueries();
  };
  return (
    <main className="sign-in">
      <DocumentTitle>Sign in</DocumentTitle>
      <form className="card stack padded" onSubmit={createSubmitHandler(signIn)}>
        <span className="brand">
          <Brand />
        </span>
        <h1>Sign in</h1>
        <p className="muted">This server needs an access token. Ask whoever runs it for one.</p>
        {hasToken() && <Alert tone="error">{reason}. Enter another.</Alert>}
        {unsentCount > 0 && (
          <Alert tone="warning">
            This browser keeps {formatQuantity(unsentCount, 'unsaved decision')} until their author signs in.
          </Alert>
        )}
        <label className="field">
          Access token
          <input
            type="password"
            autoComplete="current-password"
            autoFocus
            required
            pattern="\s*[ -~]+\s*"
            title="A token has only plain letters, digits and punctuation."
            value={token}
            onChange={({ target }) => setToken(target.value)}
          />
        </label>
        <Checkbox isChecked={isPersistent} onChange={setIsPersistent}>
          Stay signed in on this browser
        </Checkbox>
        <button className="button primary">Sign in</button>
      </form>
    </main>
  );
}

export function AccountMenu(): ReactNode {
  const { name, role } = useViewer();
  const signOut = (): void => {
    clearStoredToken();
    sessionStorage.clear();
    // Reloading discards all cached data.
    location.reload();
  };
  return (
    <>
      <span className="account">
        <TruncatedText>{name}</TruncatedText> <span className="muted">{role.toLowerCase()}</span>
      </span>
      <button className="button plain" aria-label="Sign out" title="Sign out" onClick={signOut}>
        <LogOut />
      </button>
    </>
  );
}
