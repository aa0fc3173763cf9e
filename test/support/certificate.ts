import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** A self-signed certificate, which is thus its own CA file. Gives the paths of it and of its key. */
export function certificate(folder, names = 'DNS:localhost') {
  const [cert, key] = [join(folder, 'server.crt'), join(folder, 'server.key')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=test'.split(' ');
  execFileSync('openssl', [...request, '-addext', `subjectAltName=${names}`, '-out', cert, '-keyout', key], {
    stdio: 'pipe',
  });
  return { cert, key };
}
