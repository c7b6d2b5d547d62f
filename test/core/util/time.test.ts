import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseTime } from '../../../src/core/util/time';

test('a time with an offset gives the same result as Date.parse', async () => {
  const dateArbitrary = fc.date({ min: new Date('1970-01-01'), max: new Date('2200-01-01'), noInvalidDate: true });
  const zoneArbitrary = fc.constantFrom('Z', '+02:00', '-09:30', '+0530');
  const property = fc.property(dateArbitrary, fc.constantFrom(16, 19, 21, 23), zoneArbitrary, (date, length, zone) => {
    const text = date.toISOString().slice(0, length) + zone;
    expect(parseTime(text)).toBe(Date.parse(text));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ['2027-01-02', '2027-01-02T00:00:00.000Z'],
  ['2027-01-02 10:30', '2027-01-02T10:30:00.000Z'],
  ['2027-01-02T10:30:01.123999+01', '2027-01-02T09:30:01.123Z'],
])('parses %s as %s', (text, iso) => expect(parseTime(text)).toBe(Date.parse(iso)));

test.each(['2027-02-30', '2027-13-01', '2027-01-02T25:00Z', '01/02/2027', '', 5])('rejects %s', (text) => {
  expect(parseTime(text)).toBeUndefined();
});
