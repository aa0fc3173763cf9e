import type { otherHostsContract } from '../contract/other-hosts.ts';
import { launchOf } from '../offer/launch.ts';
import type { Feature } from './desk.ts';

export const otherHostsFeature: Feature<typeof otherHostsContract> = ({ seat, granted, policy }) => ({
  launch: () => launchOf(granted.chosen(), seat.root, policy),
});
