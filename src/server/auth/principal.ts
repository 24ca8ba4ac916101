import { createHmac, timingSafeEqual } from 'node:crypto';

/** Each role includes the permissions of those before it. */
export const ROLES = ['reader', 'curator', 'admin'] as const;

export type Role = (typeof ROLES)[number];

export interface Principal {
  readonly name: string;
  readonly role: Role;
  /** In epoch milliseconds. */
  readonly expiresAt?: number;
  /** Creates a read-only token for `scope`. Absent without credentials, and for a token that is itself scoped. */
  readonly deriveToken?: (scope: Scope) => Promise<string>;
}

/** Resolves a bearer token or, with `scope`, a token derived for that scope. Undefined if the token is unknown. */
export type TokenVerifier = (token: string, scope?: Scope) => Promise<Principal | undefined>;

export function isRole(value: unknown): value is Role {
  return ROLES.includes(value as Role);
}

export function hasRole({ role }: Principal, requiredRole: Role): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(requiredRole);
}

/**
 * The resource that a scoped token is valid for. The token's signature also covers the secret of its parent credential,
 * so it is revoked with that credential, and does not reveal it.
 */
export class Scope {
  constructor(
    private readonly name: string,
    private readonly signingKey: string,
  ) {}

  createSignature(parts: readonly string[]): string {
    return createHmac('sha256', this.signingKey)
      .update(JSON.stringify([this.name, ...parts]))
      .digest('base64url');
  }

  verifySignature(signature: string, parts: readonly string[]): boolean {
    const [actual, expected] = [Buffer.from(signature), Buffer.from(this.createSignature(parts))];
    return actual.length === expected.length && timingSafeEqual(actual, expected);
  }
}
