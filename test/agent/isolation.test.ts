import { expect, test } from 'vitest'
import { pickSettings, workers } from '../../cli/runtime/workers.ts'
import { settingDefinitions, settingNames } from '../../shared/platform/settings.ts'

test('the agent Worker is given no secret but the data key', () => {
  const secrets = Object.fromEntries(
    settingNames.filter((name) => settingDefinitions[name].secret).map((name) => [name, 'set']),
  )
  const given = workers
    .filter(({ folder }) => folder === 'workers/agent')
    .flatMap((worker) => Object.keys(pickSettings(worker, secrets)))
  expect(given).toEqual(['DATA_KEY', 'DATA_KEY_PREVIOUS'])
})
