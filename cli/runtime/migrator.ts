import type { Migration } from './build.ts'
import { CREATE_MIGRATIONS_TABLE } from './migrations-table.ts'

/** A Worker that applies the migrations posted to it, each once and whole, and records them as wrangler does. */
export default {
  async fetch(request, env): Promise<Response> {
    for (const { database, name, statements } of await request.json<Migration[]>()) {
      const db = env[database]
      try {
        await db.exec(CREATE_MIGRATIONS_TABLE)
        if (await db.prepare('SELECT 1 FROM d1_migrations WHERE name = ?').bind(name).first()) continue
        await db.batch([
          ...statements.map((statement) => db.prepare(statement)),
          db.prepare('INSERT INTO d1_migrations (name) VALUES (?)').bind(name),
        ])
      } catch (error) {
        return new Response(`Migration ${name} failed: ${error}`, { status: 500 })
      }
    }
    return new Response()
  },
} satisfies ExportedHandler<Record<Migration['database'], D1Database>>
