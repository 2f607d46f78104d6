/** The CPU time that a call takes, on all of the process's threads. */
export function cpuSeconds(work) {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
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
