import type { Program } from '../protocol/system.ts';

type Syntax = {
  /** Short flags that stand alone. */
  switches: string;
  /** Short flags that take a whole number. */
  counts: string;
  /** The flag that a bare `-5` stands for. */
  bareCount?: string;
  long: Record<string, string>;
};

/** Nothing here recurses, follows links, reads names from a file or writes. GNU and BSD both know each flag. */
export const SYNTAX: Record<Program, Syntax> = {
  ls: {
    switches: '1aAdFhlprSt',
    counts: '',
    long: { all: 'a', 'almost-all': 'A', 'human-readable': 'h', reverse: 'r' },
  },
  cat: { switches: 'bns', counts: '', long: { number: 'n' } },
  grep: {
    switches: 'cEFhHilLnovwx',
    counts: 'ABCm',
    bareCount: 'C',
    long: {
      count: 'c',
      context: 'C',
      'extended-regexp': 'E',
      'files-with-matches': 'l',
      'fixed-strings': 'F',
      'ignore-case': 'i',
      'invert-match': 'v',
      'line-number': 'n',
      'max-count': 'm',
      'only-matching': 'o',
      'word-regexp': 'w',
      regexp: 'e',
      file: 'f',
    },
  },
  head: { switches: '', counts: 'cn', bareCount: 'n', long: { bytes: 'c', lines: 'n' } },
  wc: { switches: 'clmw', counts: '', long: { bytes: 'c', chars: 'm', lines: 'l', words: 'w' } },
};

export type CommandLine = {
  /** Rebuilt from what was understood, so the program cannot read them another way. */
  flags: string[];
  patterns: string[];
  /** Each with its place in the arguments. */
  paths: { text: string; index: number }[];
  /** Flags that are not listed, or whose value is wrong. */
  refused: string[];
  /** The values of refused flags, which may be paths. */
  strays: string[];
};

/** Reads to the end whatever it meets, since the breaker wants the paths of a refused call too. */
export function readCommandLine(program: Program, args: string[]): CommandLine {
  const { switches, counts, bareCount, long } = SYNTAX[program];
  const valued = program === 'grep' ? `${counts}ef` : counts;
  const line: CommandLine = { flags: [], patterns: [], paths: [], refused: [], strays: [] };
  let wantsPattern = program === 'grep';
  let flagsEnded = false;
  let index = 0;

  const refuse = (flag: string, value?: string): void => {
    line.refused.push(flag);
    if (value !== undefined) line.strays.push(value);
  };
  const take = (letter: string, attached: string | undefined): void => {
    const value = attached ?? args[++index];
    if ('ef'.includes(letter)) wantsPattern = false;
    if (letter === 'e' && value !== undefined) line.patterns.push(value);
    else if (counts.includes(letter) && value !== undefined && /^\d{1,15}$/.test(value))
      line.flags.push(`-${letter}`, value);
    else refuse(`-${letter} ${value ?? ''}`.trim(), value);
  };
  const readLong = (arg: string): void => {
    const [, name = '', value] = /^--([^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
    const letter = Object.hasOwn(long, name) ? long[name] : undefined;
    if (letter && valued.includes(letter)) take(letter, value);
    else if (letter && value === undefined) line.flags.push(`-${letter}`);
    else refuse(`--${name}`, value);
  };
  const readShort = (arg: string): void => {
    const letters = [...arg.slice(1)];
    const valueAt = letters.findIndex((letter) => valued.includes(letter));
    const alone = valueAt < 0 ? letters : letters.slice(0, valueAt);
    for (const letter of alone) if (!switches.includes(letter)) refuse(`-${letter}`);
    if (alone.length > 0) line.flags.push(`-${alone.join('')}`);
    if (valueAt >= 0) take(letters[valueAt] ?? '', letters.slice(valueAt + 1).join('') || undefined);
  };

  for (; index < args.length; index++) {
    const arg = args[index] ?? '';
    if (flagsEnded || !arg.startsWith('-') || arg === '-') line.paths.push({ text: arg, index });
    else if (arg === '--') flagsEnded = true;
    else if (arg.startsWith('--')) readLong(arg);
    else if (bareCount && /^-\d+$/.test(arg)) take(bareCount, arg.slice(1));
    else readShort(arg);
  }
  if (wantsPattern) line.patterns.push(...line.paths.splice(0, 1).map(({ text }) => text));
  return line;
}

export const isProgram = (name: string): name is Program => Object.hasOwn(SYNTAX, name);

/** Every argument that may be a path, also where the program is not listed or the whole line came as `command`. */
export function pathsNamed(command: string, args: string[]): string[] {
  const [first = '', ...rest] = wordsOf(command);
  const name = first.replace(/^.*[\\/]/, '').replace(/^([ef]grep|rg)$/, 'grep');
  const all = [...rest, ...args];
  if (isProgram(name)) {
    const { paths, strays } = readCommandLine(name, all);
    return [...paths.map(({ text }) => text), ...strays];
  }
  const shell = /^((ba|da|z|k|fi)?sh|cmd|powershell|pwsh)(\.exe)?$/.test(name);
  return (shell ? all.flatMap(wordsOf) : all).map((arg) => arg.replace(/^[\w-]+=/, ''));
}

const wordsOf = (line: string): string[] => line.split(/[\s"';|&<>()`]+/).filter(Boolean);
