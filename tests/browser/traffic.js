// The page on a running city.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { eventually, inspect } from './harness.js';

const city = ['--headless', '--inspect', '--cars', '1500', '--threads', '2'];

test('finds a car, edits it, queries, scrubs back and resumes', async (t) => {
  const { page, api, button, control, openTab, picture, stop } =
    await inspect(t, 'varve-traffic', city);
  await eventually(async () => assert((await api('status')).timeline.length >= 8));
  await button('Pause').click();
  await button('Resume').waitFor();

  await control('Search entities').fill('odometer');
  await page.getByRole('treeitem', { name: /^\d+v1 (hatchback|saloon)$/ }).first().click();
  const paint = control('Paint.rgb');
  const oldPaint = await paint.inputValue();
  const car = await page.locator('aside h2').innerText();
  await picture('entities');

  await paint.fill('1193046');
  await paint.press('Enter');
  const carAt = async (tick = '') => JSON.stringify(await api(`entity?entity=${car}${tick}`));
  await eventually(async () => assert.match(await carAt(), /"rgb":1193046/));
  await paint.fill('red');
  await paint.press('Enter');
  await page.getByRole('alert').getByText('needs a whole number').waitFor();
  await button('Dismiss').click();

  await openTab('Query');
  const query = page.getByRole('combobox', { name: 'Query' });
  await query.fill('Paint, Sped');
  await query.press('Enter');
  assert.equal(await page.locator('mark').textContent(), 'Sped');
  await picture('query-error');
  await query.fill('Paint, Spe');
  await query.press('Tab');
  assert.equal(await query.inputValue(), 'Paint, Speed');
  await query.press('Enter');
  await page.getByText(/^Rows 1 to 50 of 1,[45]\d\d$/).waitFor();
  await picture('query');
  await button('Next').click();
  await page.getByText(/^Rows 51 to 100/).waitFor();

  const { timeline } = await api('status');
  const past = timeline.at(-4);
  await button('Plot Odometer.reading').click();
  await page.getByRole('img', { name: /^Odometer.reading, from/ }).waitFor();
  await page.getByRole('row', { name: /Paint.*1193046/ }).waitFor();
  await control('Tick on show').fill(String(timeline.indexOf(past)));
  await page.getByText(`As it was at tick ${past.toLocaleString('en')}`).waitFor();
  assert.equal(await paint.inputValue(), oldPaint);
  assert.equal(await paint.isEditable(), false);
  await picture('timeline');

  await button('Resume from here').click();
  await button('Pause').waitFor();
  await eventually(async () => assert((await api('status')).tick > timeline.at(-1)));
  const next = (await api('status')).timeline.at(-1);
  assert.match(await carAt(`&tick=${next}`), new RegExp(`"rgb":${oldPaint}}`));

  const { status, output } = await stop();
  assert.equal(status, 0);
  assert.match(output, /hash: /);
  await page.getByText('Disconnected').waitFor();
  await picture('disconnected');
});

test('pauses the city when the slider leaves the present', async (t) => {
  const { page, api, button } = await inspect(t, 'varve-traffic', city);
  await page.getByRole('contentinfo').getByText(/^Tick \d/).waitFor();
  await page.keyboard.press('[');
  await button('Resume').waitFor();
  await eventually(async () => assert.equal((await api('status')).paused, true));
});

test('shows the map, the systems and the memory, from the keyboard', async (t) => {
  const { page, api, control, picture } = await inspect(t, 'varve-traffic', city);
  await page.getByText('Running').waitFor();
  await page.keyboard.press('3');
  await page.locator('#map-summary').getByText(/^1,[45]\d\d entities$/).waitFor();
  await page.getByRole('application').press('Enter');
  await control('Speed.per_tick').waitFor();
  await picture('map');

  await page.keyboard.press('Escape');
  await page.keyboard.press('p');
  await page.getByText('Paused').waitFor();
  const { tick } = await api('status');
  await page.keyboard.press('s');
  await eventually(async () => assert.equal((await api('status')).tick, tick + 1));

  // Fitting the map to one car puts it in the middle, for the mouse.
  await page.getByRole('combobox', { name: 'Filter' }).fill('Paint, $this == #' +
    (await api('map?x=Place.x&y=Place.y&limit=1')).points[0][0]);
  await page.keyboard.press('Enter');
  await page.locator('#map-summary').getByText('1 entity').waitFor();
  await page.getByRole('button', { name: 'Fit' }).click();
  await eventually(async () => {
    const { width = 0, height = 0 } = await page.getByRole('application').boundingBox() ?? {};
    const position = { x: width / 2 + 36, y: height / 2 - 14 };
    await page.getByRole('application').click({ position });
    await control('Speed.per_tick').waitFor({ timeout: 500 });
  });

  await page.keyboard.press('4');
  await page.getByText('Thread 1').waitFor();
  await picture('systems');
  await page.getByRole('checkbox', { name: 'drive' }).press('Space');
  await eventually(async () =>
    assert.match(JSON.stringify(await api('systems')), /"drive","phase":"\w+","enabled":false/));

  await page.keyboard.press('5');
  await page.getByRole('row', { name: /^Odometer table/ }).waitFor();
  await picture('memory');
});

test('pauses a city that an edit has broken, until it is rewound', async (t) => {
  const { page, api, button, control } = await inspect(t, 'varve-traffic', city);
  await eventually(async () => assert((await api('status')).timeline.length >= 2));
  await control('Search entities').fill('signal');
  await page.getByRole('treeitem', { name: /Signal|Site/ }).first().click();
  await control('Signal.axis').fill('7');
  await control('Signal.axis').press('Enter');
  await page.getByText('Paused').waitFor();

  await control('Tick on show').fill('0');
  await button('Resume from here').click();
  await page.getByText('Running').waitFor();
  const { tick } = await api('status');
  await eventually(async () => assert((await api('status')).tick > tick + 5));
});
