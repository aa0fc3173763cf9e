import { config } from 'zod';

// Otherwise zod tries `new Function` at the first schema, which the CSP reports as a violation.
config({ jitless: true });
