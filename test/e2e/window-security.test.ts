import { expect, test } from 'vitest';
import { testWindow } from '../support/window.ts';

test('the page is served from app://', async () => {
  const { page, errors } = await testWindow();
  expect(page.url()).toBe('app://gatehouse/index.html');
  expect(errors).toEqual([]);
});
