/** The CPU time that a call takes, on all of the process's threads. */
export function cpuSeconds(work) {
  const start = process.cpuUsage();
  work();
  return secondsSince(start);
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Runs the jobs in turn for some rounds, after one to warm up, and gives each one's median CPU seconds. */
export function sideBySide(jobs, rounds) {
  const times = Array.from({ length: rounds + 1 }, () => Object.values(jobs).map(cpuSeconds)).slice(1);
  return Object.fromEntries(Object.keys(jobs).map((name, index) => [name, median(times.map((round) => round[index]))]));
}

export function megabytesOf(pages) {
  return pages.reduce((sum, page) => sum + page.length, 0) / 1e6;
}

export function rounded(value, digits = 1) {
  return Number(value.toFixed(digits));
}

/**
 * Each job's least CPU seconds for a call, over rounds in which the jobs take turns. A job may be async, and is
 * repeated until its turn has lasted `turnSeconds`.
 */
export async function bestOf(jobs, rounds, turnSeconds = 0) {
  const best = jobs.map(() => Number.POSITIVE_INFINITY);
  for (let round = 0; round < rounds; round++) {
    for (const [index, job] of jobs.entries()) {
      const start = process.cpuUsage();
      let calls = 0;
      do {
        await job();
        calls++;
      } while (secondsSince(start) < turnSeconds);
      best[index] = Math.min(best[index], secondsSince(start) / calls);
    }
  }
  return best;
}

function secondsSince(start) {
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

/** Makes V8 write out a string that is still in pieces, which is work that its first reader would pay for. */
export function settled(result) {
  if (typeof result === 'string') /^/.test(result);
  return result;
}
