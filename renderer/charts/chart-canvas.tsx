import {
  ArcElement,
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PieController,
  PointElement,
  ScatterController,
  SubTitle,
  Title,
  Tooltip,
} from 'chart.js';
import { type RefObject, useEffect } from 'react';
import { chartConfig, type Picture } from './chart-config.ts';

Chart.register(BarController, LineController, PieController, ScatterController);
Chart.register(ArcElement, BarElement, LineElement, PointElement);
Chart.register(CategoryScale, LinearScale, Legend, SubTitle, Title, Tooltip);

const SPOKEN_POINTS = 12;

function describe({ kind, title, caveat, data: { labels, series } }: Picture): string {
  const valuesAt = (at: number): string[] =>
    series.map(({ name, values }) => `${series.length > 1 ? `${name} ` : ''}${values[at] ?? 'none'}`);
  const points = labels.slice(0, SPOKEN_POINTS).map((label, at) => `${label}: ${valuesAt(at).join(', ')}`);
  const more = labels.length > SPOKEN_POINTS ? `; and ${labels.length - SPOKEN_POINTS} more` : '';
  return `${title}, as a ${kind} chart. ${points.join('; ')}${more}. ${caveat}`.trim();
}

export function ChartCanvas({ picture, ref }: { picture: Picture; ref: RefObject<HTMLCanvasElement | null> }) {
  useEffect(() => {
    const canvas = ref.current as HTMLCanvasElement;
    let chart: Chart | undefined;
    const draw = (): void => {
      chart?.destroy();
      chart = new Chart(canvas, chartConfig(picture, getComputedStyle(canvas)));
    };
    draw();
    const theme = matchMedia('(prefers-color-scheme: dark)');
    theme.addEventListener('change', draw);
    return () => {
      theme.removeEventListener('change', draw);
      chart?.destroy();
    };
  }, [picture, ref]);

  return <canvas ref={ref} role="img" aria-label={describe(picture)} />;
}
