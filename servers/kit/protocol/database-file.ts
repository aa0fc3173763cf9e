/** What can be wrong with a SQLite file. Host and child both meet these, and say the same of them. */
export const FILE_FAULTS = {
  locked: 'The database is locked by another program. Try again when that has finished writing.',
  halfWritten:
    'The database was left half-written by a crash. Open it once in the program that writes it, which rolls the unfinished change back. Keep its -journal file.',
  corrupt: 'The database file is corrupt. Restore it from a backup, or try `.recover` in the sqlite3 shell.',
  notSqlite: 'The file is not a SQLite database, or it is encrypted. Gatehouse opens only unencrypted SQLite files.',
  noLog:
    'The database’s -wal and -shm files cannot be opened. Check their permissions, or copy the database with them to a folder that you can write.',
  unreadable: 'The database file could not be read. Check the disk or the share that holds it.',
} as const;

const BY_CODE: [RegExp, string][] = [
  [/^SQLITE_(BUSY|LOCKED|PROTOCOL)/, FILE_FAULTS.locked],
  [/^SQLITE_READONLY_ROLLBACK/, FILE_FAULTS.halfWritten],
  [/^SQLITE_CORRUPT/, FILE_FAULTS.corrupt],
  [/^SQLITE_NOTADB/, FILE_FAULTS.notSqlite],
  [/^SQLITE_(CANTOPEN|READONLY_(CANTINIT|CANTLOCK|RECOVERY|DIRECTORY))/, FILE_FAULTS.noLog],
  [/^SQLITE_IOERR/, FILE_FAULTS.unreadable],
];

/** The fault that one of SQLite's result codes stands for, if it is about the file. */
export const fileFault = (code: string): string | undefined => BY_CODE.find(([pattern]) => pattern.test(code))?.[1];
