import { resolve } from 'node:path';
import { createLocalJWKSet, createRemoteJWKSet, type JWTVerifyGetKey } from 'jose';
import { z } from 'zod';
import { Failure } from '../../servers/kit/problem.ts';
import { isLocal } from '../sources/server/address.ts';
import { followFile } from '../store/followed-file.ts';

/** A removed key stops working within this time. */
const REFETCH_MS = 60_000;
/** An unknown key causes a fetch, but a flood of them causes no more than one in this time. */
const COOLDOWN_MS = 1000;

const PublicKeys = z.object({
  keys: z.array(z.looseObject({ kty: z.string(), d: z.never().optional(), k: z.never().optional() })),
});

export const isKeyUrl = (jwks: string): boolean => /^https?:\/\//i.test(jwks);

function parseKeys(text: string, path: string): JWTVerifyGetKey {
  try {
    return createLocalJWKSet(PublicKeys.parse(JSON.parse(text)));
  } catch {
    // The parser's own words could quote a private key.
    throw new Failure(`${path} must be a JSON Web Key Set, {"keys": […]}, with public keys only.`);
  }
}

/** The issuer's keys as they are now, from a file or a URL. */
export function openKeys(jwks: string, broken: (reason: string) => void): JWTVerifyGetKey {
  if (!isKeyUrl(jwks)) {
    const keys = followFile(resolve(jwks), {
      parse: (text) => parseKeys(text, jwks),
      broken: (reason) => broken(`${reason}\nThe last good keys stay in force.`),
    });
    return (header, token) => keys()(header, token);
  }
  const url = URL.parse(jwks);
  if (!url || (url.protocol === 'http:' && !isLocal(url.hostname))) {
    throw new Failure('The keys must come over https: whoever can change them on the way can be any tenant.');
  }
  return createRemoteJWKSet(url, { cacheMaxAge: REFETCH_MS, cooldownDuration: COOLDOWN_MS });
}
