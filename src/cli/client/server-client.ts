import { type IncomingMessage, type OutgoingHttpHeaders, request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { json, text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { InputError, type InputErrorCode } from '../../common/errors.js';
import { describeFileError } from '../../formats/io/source.js';

export interface NamedResource {
  readonly id: string;
  readonly name: string;
}

export interface HttpRequest {
  readonly headers?: OutgoingHttpHeaders;
  /** With a body the method is POST, and otherwise GET. */
  readonly body?: Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;
}

type ResourceKind = 'graph' | 'alignment';

interface GraphqlResponse<Data> {
  readonly data?: Data;
  readonly errors?: readonly { readonly message: string; readonly extensions?: { readonly code?: string } }[];
}

interface ResourcePage {
  readonly nodes: NamedResource[];
  readonly pageInfo: { readonly hasNextPage: boolean; readonly endCursor: string | null };
}

const MAX_ERROR_MESSAGE_LENGTH = 400;
/** A proxy responds with these after a timeout, or when it has lost its connection to the server. */
const GATEWAY_STATUS_CODES = [408, 502, 503, 504, 524];
const TCP_KEEP_ALIVE_MS = 30_000;

/** The request may have reached the server, but no response came back. */
export class NoResponseError extends InputError {
  constructor(message: string) {
    super(message, 'UNAVAILABLE');
  }
}

/** Whether the server, its database or the connection failed, so that the request may or may not have been applied. */
export function isUnavailable(error: unknown): error is InputError {
  return error instanceof InputError && error.code === 'UNAVAILABLE';
}

/** The client of a running server. It uses node:http, because `fetch` times out after five minutes without a response. */
export class ServerClient {
  /** Ends in a slash. */
  private readonly baseUrl: URL;

  /** @param serverUrl The server's base URL, with or without `/graphql`. */
  constructor(
    serverUrl: string,
    private readonly token = process.env.KGFUSE_TOKEN?.trim(),
  ) {
    if (!/^https?:\/\//i.test(serverUrl) || !URL.canParse(serverUrl))
      throw new InputError(`"${serverUrl}" is not a server URL, such as http://localhost:4000`);
    if (token && !/^[!-~]+$/.test(token))
      throw new InputError('KGFUSE_TOKEN contains whitespace, control or non-ASCII characters');
    const { origin, pathname } = new URL(serverUrl);
    this.baseUrl = new URL(origin + pathname.replace(/(\/graphql)?\/*$/, '/'));
  }

  /** Returns the response with its body unread. Throws an `InputError` for any status but 200. */
  async sendRequest(path: string, { headers, body }: HttpRequest = {}): Promise<IncomingMessage> {
    // Concatenated, not resolved, so that no `path` can send the token to another host.
    const url = new URL(this.baseUrl.href + path.replace(/^\//, ''));
    const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, {
      method: body ? 'POST' : 'GET',
      headers: { ...headers, ...(this.token && { authorization: `Bearer ${this.token}` }) },
      agent: false,
    });
    // Without keep-alive probes, a connection that drops during a long import would hang indefinitely.
    request.setSocketKeepAlive(true, TCP_KEEP_ALIVE_MS);
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const onError = (error: unknown): void => reject(this.toConnectionError(error));
      request.on('response', resolve).on('error', onError);
      pipeline(body ?? [], request).catch(onError);
    });
    if (response.statusCode === 200) return response;
    const error = await this.readErrorResponse(response).finally(() => request.destroy());
    throw error;
  }

  /** Returns the value of the operation's first field. A mutation's `... on Error { code message }` is thrown. */
  query<Value>(document: string, variables: object = {}): Promise<Value> {
    const body = JSON.stringify({ query: document, variables });
    const headers = { 'content-type': 'application/json', 'content-length': Buffer.byteLength(body) };
    return this.sendOperation({ headers, body: [body] });
  }

  /** Like `query`, for an operation that is already encoded, such as an upload. */
  async sendOperation<Value>(request: HttpRequest): Promise<Value> {
    const response = await this.sendRequest('graphql', request);
    const { data, errors } = (await json(response).catch((error: unknown) => {
      if (error instanceof SyntaxError) return {};
      throw this.toConnectionError(error);
    })) as GraphqlResponse<Record<string, Value>>;
    if (errors?.length) {
      const [{ message, extensions }] = errors;
      throw new InputError(message, extensions?.code === 'UNAVAILABLE' ? 'UNAVAILABLE' : 'BAD_INPUT');
    }
    if (!data) throw new InputError(`${this.baseUrl.href} responds, but is not a kgfuse server`);
    const [value] = Object.values(data);
    const { code, message } = (value ?? {}) as { code?: InputErrorCode; message?: string };
    if (code && message) throw new InputError(message, code);
    return value;
  }

  async listResources(kind: ResourceKind): Promise<NamedResource[]> {
    const document = `query ($after: String) {
      ${kind}s(first: 100, after: $after) { nodes { id name } pageInfo { hasNextPage endCursor } } }`;
    const resources: NamedResource[] = [];
    let page: ResourcePage | undefined;
    do {
      page = await this.query<ResourcePage>(document, { after: page?.pageInfo.endCursor });
      resources.push(...page.nodes);
    } while (page.pageInfo.hasNextPage);
    return resources;
  }

  /** Finds a resource by id, or else by unique name. Without `idOrName`, the server must have exactly one of `kind`. */
  async findResource(kind: ResourceKind, idOrName?: string): Promise<NamedResource> {
    const resources = await this.listResources(kind);
    const idMatch = resources.find(({ id }) => id === idOrName);
    if (idMatch) return idMatch;
    const nameMatches = idOrName === undefined ? resources : resources.filter(({ name }) => name === idOrName);
    if (nameMatches.length === 1) return nameMatches[0];
    if (nameMatches.length > 1) throw new InputError(`Specify the ${kind} by its id:${formatResources(nameMatches)}`);
    if (resources.length === 0) throw new InputError(`The server has no ${kind} yet`, 'NOT_FOUND');
    throw new InputError(`The server has no ${kind} "${idOrName}". It has:${formatResources(resources)}`, 'NOT_FOUND');
  }

  /** @param id The global id of a graph, an alignment or a run. */
  async deleteResource(id: string): Promise<void> {
    const [type] = id.split(':');
    await this.query(`mutation ($id: ID!) { delete${type}(id: $id) { ... on Error { code message } } }`, { id });
  }

  private toConnectionError(error: unknown): InputError {
    if (error instanceof InputError) return error;
    // A host name with several addresses has one error for each.
    const cause = (error instanceof AggregateError ? error.errors[0] : error) as NodeJS.ErrnoException;
    if (cause.code !== 'ECONNREFUSED')
      return new NoResponseError(`The connection to ${this.baseUrl.href} failed: ${describeFileError(cause)}`);
    return new InputError(
      `No server is listening at ${this.baseUrl.href}. Start one with "kgfuse serve", or specify its URL with --server or KGFUSE_URL`,
      'UNAVAILABLE',
    );
  }

  private async readErrorResponse(response: IncomingMessage): Promise<InputError> {
    const { statusCode, statusMessage, headers } = response;
    const body = await text(response).catch(() => '');
    const bodyMessage = headers['content-type']?.startsWith('text/plain') ? body.trim() : parseFirstErrorMessage(body);
    const message =
      bodyMessage?.slice(0, MAX_ERROR_MESSAGE_LENGTH) ||
      `${this.baseUrl.href} responded with ${statusCode} ${statusMessage}`;
    if (GATEWAY_STATUS_CODES.includes(statusCode ?? 0)) return new NoResponseError(message);
    return new InputError(statusCode === 401 ? `${message}. The command reads its token from KGFUSE_TOKEN` : message);
  }
}

function formatResources(resources: readonly NamedResource[]): string {
  return resources.map(({ id, name }) => `\n  ${id}  ${name}`).join('');
}

function parseFirstErrorMessage(body: string): string | undefined {
  try {
    return (JSON.parse(body) as GraphqlResponse<never>).errors?.[0].message;
  } catch {
    return undefined;
  }
}
