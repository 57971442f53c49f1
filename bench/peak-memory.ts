/**
 * A command that runs Node and ends by printing its peak memory, in KiB, to standard error. A process starts with its
 * parent's peak, so a small shell stands between.
 */
export const NODE_WITH_PEAK = [
  ...['/bin/sh', '-c', '"$@"; exit $?', 'sh', process.execPath, '--import'],
  'data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))',
]
