import { afterAll } from 'vitest';
import { Sandbox } from './sandbox';

// Prevents access to the real home directory, even from a test that creates no sandbox.
Object.assign(process.env, new Sandbox().env);
afterAll(() => Sandbox.removeAll());
