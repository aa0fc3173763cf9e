import type { ComponentProps } from 'react';

type Props = Omit<ComponentProps<'input'>, 'value' | 'onChange'> & {
  value: number | undefined;
  onChange(value: number | undefined): void;
};

/** A whole number above zero. Left empty, the default in its placeholder holds. */
export const CountInput = ({ value, onChange, ...input }: Props) => (
  <input
    inputMode="numeric"
    maxLength={9}
    value={value ?? ''}
    onChange={({ target }) => /^\d*$/.test(target.value) && onChange(Number(target.value) || undefined)}
    {...input}
  />
);
