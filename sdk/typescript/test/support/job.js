import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Countersign } from 'countersign';
import { z } from 'zod';

/** One task for an agent. All that outlives a process is in its folder: the saved state, and the target's payments. */
export class Job {
  schema = z.object({ to: z.string(), amount: z.number(), currency: z.string().default('GBP') });
  afterPaying = () => {};

  /** turns lists the calls that the model makes in each turn. */
  constructor({ url, key, folder, runId, turns }) {
    Object.assign(this, { url, key, folder, runId, turns });
    this.portal = new Countersign(url, key);
  }

  /** Like a real model's, a call's ID is new each time that it is asked, unless the script gives one. */
  callsOf(turn) {
    return (this.turns[turn] ?? []).map(({ id = randomUUID(), ...args }) => ({ id, args: { to: this.runId, ...args } }));
  }

  pay = async args => {
    appendFileSync(join(this.folder, 'payments'), `${args.amount} ${args.currency}\n`);
    await this.afterPaying(args);
    return `paid ${args.amount}`;
  };

  get payments() {
    return this.#read('payments')?.toString().trim().split('\n').sort() ?? [];
  }

  save = state => {
    writeFileSync(join(this.folder, 'next'), state);
    renameSync(join(this.folder, 'next'), join(this.folder, 'state'));
  };

  load() {
    return this.#read('state');
  }

  #read(name) {
    return existsSync(join(this.folder, name)) ? readFileSync(join(this.folder, name)) : undefined;
  }
}
