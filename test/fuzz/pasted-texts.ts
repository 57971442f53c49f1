// Texts for the extractor of indicators. Its benchmark reads them too.

export const report = `C2 DOMAINS AND FILES:

- The loader (setup.exe, version 1.2.0.4) was first seen in March, and asks bad[.]example or 203.0.113[.]9:443.
- It then fetches hxxps[:]//two.example/a?b=1, with the hash ${'ab12'.repeat(16)}.
- Lures came from pat[at]three.example, and linked to https://urldefense.com/v3/__https://bad.example/*a__;Iw!!x$
`

const MAIL = 'From: pat@bad.example\nContent-Type: multipart/mixed; boundary=b\n\n--b\n'

export const email = `${MAIL}Content-Transfer-Encoding: quoted-printable

<a href=3D"https://bad.exa=
mple/?a=3D1&amp;b">Caf=C3=A9&#46;</a>
--b
Content-Transfer-Encoding: base64

${btoa('https://two.example/')}
--b--
`

const PIECES = [
  ...[
    'a',
    'a.',
    'a.b ',
    '1.',
    '1.1.1.1-',
    'a@',
    'a@b.',
    'a%',
    'a%2f.',
    'a.aa+',
    "a'",
    '_',
    '2001:',
    '::1 ',
    '+1',
    '+1234567890123456 ',
  ],
  ...[
    '[',
    '[.',
    '[.]',
    'a.]',
    'a\\.',
    ' ',
    '\n',
    '\u200b',
    'hxxp:',
    'http://',
    'http:/ ',
    'a://',
    'a://a.',
    'a.com/',
    'a.com/) ',
    'a@a.com:',
  ],
  ...['<p><style ', '<p><!doctype ', '<p>&#1;', '=\n', `${'1'.repeat(43)}2 `, 'a.zip ', '999.1.1.1 '],
]

/** Each piece is repeated between the other two. */
export const extractorTraps: [before: string, piece: string, after: string][] = [
  ...PIECES.map((piece): [string, string, string] => ['', piece, '']),
  ...[',', '(', '.', ',a.', '*'].map((piece): [string, string, string] => ['https://bad.example/', piece, '']),
  ['tcp://', 'a@', ''],
  ['tcp://', '\\', ''],
  ['', 'https://www.google.com/amp/s/', 'bad.example'],
  ['', `${'www.google.com/amp/s/'.repeat(380)}bad.example `, ''],
  ['', `${'a'.repeat(70)}=3D=\n`, ''],
  ['From: a\n', 'Received: a\n', ''],
  ['From: a\nTo: a\n', ' a@b\n', ''],
  ['From: a\nReceived:', ' ', ''],
  ['From: a\nContent-Type:', 'boundary=;', ''],
  [MAIL, '--b\n', ''],
  [MAIL, '--c\n', ''],
  [MAIL, 'Content-Type: message/rfc822\n\n', ''],
  [MAIL, 'Content-Type: multipart/mixed; boundary=b\n\n--b\n', ''],
]
