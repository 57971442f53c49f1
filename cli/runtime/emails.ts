import { readFileSync } from 'node:fs'
import { stripVTControlCharacters } from 'node:util'
import { Log, type LogLevel } from 'miniflare'

export interface Email {
  from: string
  to: string
  subject: string
  text: string
}

/** Miniflare's email binding writes a message's text to a temporary file, and tells only its own log. */
export function catchEmails(onEmail: (email: Email) => void): Log {
  return new (class extends Log {
    override logWithLevel(_level: LogLevel, message: string): void {
      const note = stripVTControlCharacters(message)
      const read = (name: string) => new RegExp(`^${name}: (.*)$`, 'm').exec(note)?.[1] ?? ''
      if (!note.startsWith('send_email binding called') || !read('Text')) return
      onEmail({
        from: read('From'),
        to: read('To'),
        subject: read('Subject'),
        text: readFileSync(read('Text'), 'utf8'),
      })
    }
  })()
}

export function describeEmail({ to, subject, text }: Email): string {
  return `\nA local service sends no email. This one was for ${to}:\n${`${subject}\n\n${text}`.replace(/^(?=.)/gm, '  ')}\n`
}
