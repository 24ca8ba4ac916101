import {
  base64url,
  calculateJwkThumbprint,
  type CryptoKey,
  decodeJwt,
  decodeProtectedHeader,
  errors,
  exportJWK,
  type ProtectedHeaderParameters,
} from 'jose';
import type { JwtKeys } from './jwt-keys.js';
import type { Principal, Scope } from './principal.js';

/**
 * Scoped tokens derived from JWTs. Each has its JWT's `alg`, `kid`, `sub` and `exp`, and a scope signature that also
 * covers the key that verified the JWT. It thus becomes invalid when the JWT expires, or when that key or `settings`
 * change.
 */
export class ScopedJwts {
  constructor(
    private readonly keys: JwtKeys,
    private readonly settings: readonly string[],
  ) {}

  /** `jwt` must have been verified. */
  async deriveToken(jwt: string, scope: Scope): Promise<string> {
    const [{ alg, kid }, { sub, exp }] = [decodeProtectedHeader(jwt), decodeJwt(jwt)];
    const [header, payload] = [
      { alg, kid },
      { sub, exp },
    ].map((part) => base64url.encode(JSON.stringify(part)));
    return `${header}.${payload}.${scope.createSignature(await this.getSignedParts({ alg, kid }, header, payload))}`;
  }

  /** The caller checks `expiresAt`. */
  async verifyToken(token: string, scope: Scope): Promise<Principal | undefined> {
    const [header, payload, signature] = token.split('.');
    // `decodeJwt` throws unless the token has three parts.
    const { sub, exp } = decodeJwt(token);
    const parts = await this.getSignedParts(decodeHeader(token), header, payload);
    if (!scope.verifySignature(signature, parts)) return undefined;
    return { name: String(sub), role: 'reader', expiresAt: 1000 * Number(exp) };
  }

  private async getSignedParts(
    { alg = '', kid }: ProtectedHeaderParameters,
    header: string,
    payload: string,
  ): Promise<string[]> {
    const key = await this.keys.getKey({ alg, kid }, { payload, signature: '' });
    const thumbprint = await calculateJwkThumbprint(await exportJWK(key as CryptoKey | Uint8Array));
    return [header, payload, thumbprint, ...this.settings];
  }
}

/** jose reports a malformed header as a TypeError, unlike its other errors. */
function decodeHeader(token: string): ProtectedHeaderParameters {
  try {
    return decodeProtectedHeader(token);
  } catch {
    throw new errors.JWTInvalid();
  }
}
