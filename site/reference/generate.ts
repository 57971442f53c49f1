// The thread that turns the routes into pages.
import { parentPort, workerData } from 'node:worker_threads'
import type { SiteContent } from '../../workers/site/content.ts'
import { writeLlmsText } from './llms.ts'
import { createDocument } from './openapi.ts'
import { renderDocs } from './page/docs.ts'
import { renderConsole } from './page/shell.ts'
import { publicRoutes } from './routes.ts'

const document = createDocument(publicRoutes)

parentPort?.postMessage({
  '/': { mediaType: 'text/html', text: renderConsole(workerData) },
  '/docs': { mediaType: 'text/html', text: renderDocs(document, workerData) },
  '/openapi.json': { mediaType: 'application/json', text: JSON.stringify(document) },
  '/llms.txt': { mediaType: 'text/plain', text: writeLlmsText(document) },
} satisfies SiteContent)
