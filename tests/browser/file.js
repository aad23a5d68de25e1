// The page on a file, through `varve inspect`.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { eventually, inspect, program } from './harness.js';

const scene = fileURLToPath(new URL('scene.flecs', import.meta.url));
const markup = '<img src=x onerror="document.title=1">';

test('walks the tree, keeps text as text and integers exact, and undoes', async (t) => {
  const { page, api, button, control, picture } = await inspect(t, 'varve', ['inspect', scene]);
  await control('Search entities').fill('fleet');
  await eventually(async () => assert.equal(await page.getByRole('treeitem').count(), 1));
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('ArrowRight');
  await page.getByRole('treeitem', { name: /^scout/ }).waitFor();
  await page.keyboard.press('ArrowDown');
  assert.equal(await control('Cargo.serial').inputValue(), '9007199254740993');
  const ship = await page.locator('aside h2').innerText();

  for (const [label, text] of [['Cargo.serial', '18446744073709551615'], ['Cargo.label', markup],
    ['Name', markup]]) {
    await control(label).fill(text);
    await control(label).press('Enter');
  }
  await page.getByRole('treeitem', { name: markup }).waitFor();
  assert.equal(await page.locator('main img, aside img').count(), 0);
  const cargo = async () => (await api(`entity?entity=${ship}`)).components
    .find((/** @type {{name: string}} */ held) => held.name === 'Cargo');
  await eventually(async () =>
    assert.deepEqual((await cargo()).value, { serial: '18446744073709551615', label: markup }));
  await picture('file');

  await control('Cargo is enabled').click();
  await eventually(async () => assert.equal((await cargo()).enabled, false));
  await button('Remove Cargo').click();
  await control('Cargo.serial').waitFor({ state: 'detached' });
  await control('Component to add').selectOption('Cargo');
  await button('Add').click();
  assert.equal(await control('Cargo.serial').inputValue(), '0');
  await button('Spawn child').click();
  await page.getByText('No components').waitFor();
  await button(markup).click();
  await control('Cargo.serial').waitFor();
  await button('Destroy').click();
  await button('Really destroy?').click();
  await page.getByText('No entity is selected').waitFor();
  assert.equal((await api(`entity?entity=${ship}`)).error.code, 'not_found');

  await control('Tick on show').fill('0');
  await button('Resume from here').click();
  await eventually(async () => assert.equal((await cargo()).value.serial, '9007199254740993'));
});

test('edits pairs, parents and resources', async (t) => {
  const { page, api, button, control, picture } = await inspect(t, 'varve', ['inspect', scene]);
  await control('Weather.wind').fill('9');
  await control('Weather.wind').press('Enter');
  await eventually(async () =>
    assert.deepEqual((await api('resources')).resources[0].value, { wind: 9 }));
  await picture('resources');

  const [tug, scout] = await Promise.all(['fleet.tug', 'fleet.scout']
    .map(async (path) => (await api(`entities?search=${path}`)).entities[0].id));
  const shown = () => api(`entity?entity=${tug}`);
  await control('Search entities').fill('fleet.tug');
  await page.getByRole('treeitem', { name: /^tug/ }).click();
  /** @param {string} relation */
  const relate = async (relation) => {
    await control('Component to add').selectOption(relation);
    await control('Target').fill(scout);
    await button('Add').click();
    await eventually(async () => assert.equal(await control('Target').inputValue(), ''));
  };
  await relate('Tows');
  const slack = control(`(Tows, ${scout}).slack`);
  await slack.fill('7');
  await slack.press('Escape');
  await slack.fill('2.5');
  await slack.press('Enter');
  await eventually(async () =>
    assert.deepEqual((await shown()).targets[0].entities[0].value, { slack: 2.5 }));
  // One record for each of the three edits, so Escape has sent none.
  await eventually(async () => assert.deepEqual((await api('status')).timeline, [0, 1, 2, 3]));
  await relate('ChildOf');
  assert.equal((await shown()).parent.id, scout);
  await picture('pairs');

  await button(`Remove (Tows, ${scout})`).click();
  await slack.waitFor({ state: 'detached' });
  await button('Detach from the parent').click();
  await eventually(async () => assert.equal((await shown()).parent, null));
});

test('offers no edits when read-only, needs its token, and keeps its port to itself', async (t) => {
  const { page, url, button, control, openTab, picture } =
    await inspect(t, 'varve', ['inspect', scene, '--read-only', '--require-token']);
  await page.getByText('Read-only').waitFor();
  await control('Search entities').fill('no such thing');
  await page.getByText('No entity matches').waitFor();
  assert.equal(await button('Spawn').isDisabled(), true);
  await openTab('Systems');
  await page.getByText('There are no systems').waitFor();
  await openTab('Query');
  await picture('empty');

  await page.goto(url.split('#')[0]);
  await page.getByText('The token is missing or wrong').waitFor();
  await picture('no-token');

  const second = spawnSync(program('varve'), ['inspect', scene, '--port', new URL(url).port],
    { encoding: 'utf8', timeout: 20000 });
  assert.equal(second.status, 1);
  assert.match(second.stderr, /in use/);
});
