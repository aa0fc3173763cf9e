import type { KeyboardEvent, PointerEvent } from 'react';

type Props = {
  label: string;
  /** The side of the window that the pane is on. */
  side: 'left' | 'right';
  width: number;
  min: number;
  max: number;
  onResize(width: number): void;
  onDone(): void;
};

export function Splitter({ label, side, width, min, max, onResize, onDone }: Props) {
  const resize = (wanted: number) => onResize(Math.round(Math.min(max, Math.max(min, wanted))));

  function drag({ currentTarget, pointerId, clientX }: PointerEvent) {
    if (currentTarget.hasPointerCapture(pointerId)) resize(side === 'left' ? clientX : window.innerWidth - clientX);
  }

  function step({ key }: KeyboardEvent) {
    const rightwards = { ArrowLeft: -16, ArrowRight: 16 }[key];
    if (rightwards) resize(width + (side === 'left' ? rightwards : -rightwards));
  }

  return (
    <hr
      className={`splitter of-${side}`}
      tabIndex={0}
      aria-label={label}
      aria-orientation="vertical"
      aria-valuenow={width}
      aria-valuemin={min}
      aria-valuemax={max}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onLostPointerCapture={onDone}
      onKeyDown={step}
      onKeyUp={onDone}
    />
  );
}
