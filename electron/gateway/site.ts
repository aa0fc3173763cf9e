import { X509Certificate } from 'node:crypto';
import { isIP, isIPv6 } from 'node:net';
import { hostname } from 'node:os';
import { isLocal } from '../sources/server/address.ts';

export type Tls = { cert: string; key: string };

export type SiteOptions = { host: string; tls?: Tls; publicUrls: URL[] };

/** The end of a connection that is ours. */
export type Arrival = { localAddress?: string; localPort?: number };

/** The names that this gateway goes by. */
export type Site = {
  /** The origin that a request was meant for. Undefined for a foreign Host, as a rebound DNS name gives. */
  originOf(hostHeader: string | undefined, arrival: Arrival): string | undefined;
  /** The origin that the listener itself has. */
  own(port: number | undefined): string;
};

export function site({ host, tls, publicUrls }: SiteOptions): Site {
  const scheme = tls ? 'https:' : 'http:';
  const certificate = tls && new X509Certificate(tls.cert);
  const names = isLocal(host) ? [] : [host.toLowerCase(), hostname().toLowerCase()];

  function isOurs({ hostname }: URL, { localAddress }: Arrival): boolean {
    const name = hostname.replace(/^\[|\]$/g, '');
    if (isLocal(name) || names.includes(name) || name === localAddress?.replace(/^::ffff:/, '')) return true;
    return (isIP(name) ? certificate?.checkIP(name) : certificate?.checkHost(name)) !== undefined;
  }

  return {
    originOf(hostHeader = '', arrival) {
      const url = /^[\w.:[\]-]+$/.test(hostHeader) ? URL.parse(`${scheme}//${hostHeader}`) : null;
      if (!url) return undefined;
      if (isOurs(url, arrival) && publicUrls.every(({ host }) => host !== url.host)) return url.origin;
      return publicUrls.find(({ hostname }) => hostname === url.hostname)?.origin;
    },
    own: (port) => `${scheme}//${isIPv6(host) ? `[${host}]` : host}:${port}`,
  };
}
