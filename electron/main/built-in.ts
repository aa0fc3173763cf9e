import { dialog } from 'electron';
import { hubAddress } from '../agent/built-in/hub.ts';
import { openShelf } from '../agent/built-in/shelf.ts';
import type { builtInContract } from '../contract/built-in.ts';
import type { Feature } from './desk.ts';
import { confirm } from './native-dialogs.ts';

export const builtInFeature: Feature<typeof builtInContract> = ({ host, models, window, onClose }, emit) => {
  const shelf = openShelf({ home: host.home, hub: hubAddress(process.env), models, changed: emit.onChanged });
  onClose(shelf.close);

  return {
    view: shelf.view,
    lookUp: shelf.lookUp,
    use: shelf.use,
    pause: shelf.pause,
    async delete(id) {
      const words = { message: 'Delete this model?', detail: 'To use it again, you would have to download it again.' };
      if (await confirm(window, { ...words, action: 'Delete' })) await shelf.delete(id);
    },
    async chooseFile() {
      const filters = [{ name: 'GGUF models', extensions: ['gguf'] }];
      const [path] = (await dialog.showOpenDialog(window, { filters, properties: ['openFile'] })).filePaths;
      if (path !== undefined) models.saveFile(path);
      return path !== undefined;
    },
  };
};
