import type { otherHostsContract } from '../contract/other-hosts.ts';
import { launchOf } from '../offer/launch.ts';
import type { Feature } from './desk.ts';

export const otherHostsFeature: Feature<typeof otherHostsContract> = ({ host, granted, policy }) => ({
  launch: () => launchOf(granted.get(), host.home, policy),
});
