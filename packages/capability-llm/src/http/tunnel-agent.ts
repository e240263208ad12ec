import { once } from "node:events";
import type { Socket } from "node:net";
import { TLSSocket } from "node:tls";
import { HttpsProxyAgent } from "https-proxy-agent";

const handshakeTimeoutMs = 30_000;

/**
 * Opens tunnels through a proxy, and finishes the TLS handshake before a request gets one. The library hands a tunnel
 * over in mid-handshake. Node 24.24 drops a socket that has unread bytes at that moment, so the request would fail
 * whenever the vendor's side of the handshake came quickly.
 */
export class TunnelAgent extends HttpsProxyAgent<string> {
  override async connect(...parameters: Parameters<HttpsProxyAgent<string>["connect"]>): Promise<Socket> {
    const socket = await super.connect(...parameters);
    // When the proxy refuses, the socket only replays the refusal.
    if (!(socket instanceof TLSSocket)) return socket;
    const timer = setTimeout(() => socket.destroy(new Error("the TLS handshake timed out")), handshakeTimeoutMs);
    await once(socket, "secureConnect").finally(() => clearTimeout(timer));
    return socket;
  }
}
