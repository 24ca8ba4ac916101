import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** Starts a TCP proxy to one of the test's own servers, to inject network faults. */
export async function startTcpProxy(host: string, port: number) {
  const sockets = new Set<Socket>();
  const connections: [clientSocket: Socket, serverSocket: Socket][] = [];
  let disconnectTrigger: string | undefined;
  let isStalled = false;
  const proxy = createServer((clientSocket) => {
    const serverSocket = connect(port, host);
    for (const socket of [clientSocket, serverSocket]) sockets.add(socket.on('error', () => undefined));
    serverSocket.on(
      'data',
      (bytes) => disconnectTrigger !== undefined && bytes.includes(disconnectTrigger) && disconnect(),
    );
    connections.push([clientSocket, serverSocket]);
    if (!isStalled) clientSocket.pipe(serverSocket).pipe(clientSocket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const proxyPort = (proxy.address() as AddressInfo).port;
  function disconnect() {
    [disconnectTrigger, isStalled] = [undefined, false];
    proxy.close();
    for (const socket of sockets) socket.destroy();
  }
  return {
    address: `127.0.0.1:${proxyPort}`,
    disconnect,
    /** Stops forwarding bytes, without closing any connection. */
    stall() {
      isStalled = true;
      for (const socket of sockets) socket.unpipe();
    },
    /** Ends a stall, and delivers the bytes that were sent during it. */
    resume() {
      isStalled = false;
      for (const [clientSocket, serverSocket] of connections) clientSocket.pipe(serverSocket).pipe(clientSocket);
    },
    /** Disconnects on the next response that contains `text`, and drops that response. */
    disconnectOnResponse: (text: string) => void (disconnectTrigger = text),
    reconnect: () => once(proxy.listen(proxyPort, '127.0.0.1'), 'listening'),
  };
}
