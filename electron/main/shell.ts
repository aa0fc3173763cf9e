import { clipboard, nativeTheme, shell } from 'electron';
import { Failure } from '../../servers/kit/problem.ts';
import { Preferences, type shellContract } from '../contract/shell.ts';
import { setting } from '../store/setting.ts';
import type { Feature } from './desk.ts';
import { explain } from './door.ts';
import { installMenus } from './menu.ts';
import { confirm } from './native-dialogs.ts';

const DEFAULTS: Preferences = {
  theme: 'system',
  sidebar: { open: true, width: 236 },
  audit: { open: true, width: 340 },
};

export const shellFeature: Feature<typeof shellContract> = (desk, emit) => {
  const { host, window, opener } = desk;
  const preferences = setting(host.store, 'window.preferences', Preferences, DEFAULTS);
  nativeTheme.themeSource = preferences.get().theme;

  const listening = Promise.withResolvers<void>();
  async function attempt(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      void listening.promise.then(() => emit.onProblem(explain(error)));
    }
  }
  installMenus(desk, emit.onCommand, attempt);
  // Unpackaged, the first argument that is no switch is the app's own folder.
  void attempt(() => opener.open(desk.seat.operands.slice(process.defaultApp ? 1 : 0)));

  return {
    ready: () => listening.resolve(),
    preferences: preferences.get,
    prefer(change) {
      preferences.set({ ...preferences.get(), ...change });
      nativeTheme.themeSource = preferences.get().theme;
    },
    dropped: (paths) => attempt(() => opener.open(paths)),
    copy: (text) => clipboard.writeText(text),

    // An address can carry data out. The dialog is native, so that no script in the page can answer it.
    async openLink(address) {
      const url = URL.parse(address);
      if (!url || !['https:', 'http:'].includes(url.protocol)) throw new Failure('Only web addresses can be opened.');
      const words = {
        message: `Open ${url.host} in your browser?`,
        detail: `That site will see the whole address:\n\n${url.href}`,
        action: 'Open',
      };
      if (await confirm(window, words)) await shell.openExternal(url.href);
    },
  };
};
