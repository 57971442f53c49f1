// Type-checks the console against the browser's library. The client's types draw in the service's source, which is
// written for workerd and checked against that by plain `tsc`, so what the browser's library makes of it is dropped.
import { spawnSync } from 'node:child_process'

const { stdout, stderr, status } = spawnSync('tsc -p site/console --pretty false', { shell: true, encoding: 'utf8' })
const errors = stdout.split(/^(?=\S)/m).filter(Boolean)
const own = errors.filter((error) => !/^(shared|workers|durable-objects)\//.test(error))
process.stderr.write(own.join('') + stderr)
process.exit(own.length > 0 || (status !== 0 && errors.length === 0) ? 1 : 0)
