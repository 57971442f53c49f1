/** A name and its value, however the language or the configuration file spells the two. */
export interface Assignment {
  /** In lower case, with `_` between its words. */
  name: string
  value: string
  valueStart: number
  isQuoted: boolean
  /** Only a space, a comma, a call or a list joins the two, so the text may be prose or a list. */
  isLoose: boolean
}

const either = (...patterns: RegExp[]): string => `(?:${patterns.map(({ source }) => source).join('|')})`

/** Also as JSON inside a string, or HTML, escapes it. */
const QUOTE = either(/\\{0,3}["'`]/, /&quot;/, /[“‘]/)
/** From a keyword to the end of its name. A label may have spaces, as in `Datadog API key`. */
const NAME = /[\w.-]{1,60}(?![\w.-])(?<!\.)(?:(?: (?:api|access|secret|client|auth))? (?:key|token|secret|password)\b)?/
const NAME_BEFORE = /(?<=((?:\b(?:api|access|secret|private|public|license) |::)?[\w.-]{0,60}))/iy

const FIRM_JOINT = either(
  // A name and value pair in YAML, JSON, HCL or XML attributes, and a Terraform variable.
  /(?:[\s,]|\\n){1,80}\\?["']?(?:parameter)?value\\?["']?[ \t]{0,20}[:=]/,
  / ?\{[^{}]{0,200}?\bdefault[ \t]{0,20}=/,
  // An XML element, and two that make a pair, as in a property list.
  /(?:<\/\w{1,20})?>\s{0,80}<(?:string|value)>/,
  /(?: [\w:]{1,20}="[^"<>]{0,40}"){0,3}>(?:<!\[CDATA\[)?(?=[^<>\s]{1,2000}<\/|[^<>\s]{1,2000}\]\]>)/,
  // A declaration with a type.
  /(?: ?: ?[\w&][\w' .[\]<>?|]{0,30}| (?:as )?string|\[\w{0,20}\])[ \t]{0,20}=(?= ?\w?["'`])/,
  // An operator. The value is on the next line only if something says so.
  /[ \t]{0,40}[:=] ?(?:[|>][+-]?|\\)\r?\n[ \t]/,
  /[ \t]{0,40}[:=] ?\(?\r?\n(?=[ \t]{1,40}["'`][^\s"'`]{1,2000}["'`](?! ?:))/,
  /[ \t]{0,40}(?:=>|:=|:-|<-|\?=|={1,3}|:)/,
  // A fallback for a variable that is not set.
  / ?(?:\|\||\?\?|\?:|or)(?= ?["'`])/,
)
const LOOSE_JOINT = either(/(?:,(?: ?default ?=)?|\()\s{0,40}(?=\w?\\?["'`])/, / is:? | \| |[ \t]/)
/** A conversion around a literal, such as `[]byte(` or `new Secret(`, or the start of a list. */
const CALL = /(?:new )?[\w.:[\]]{1,40}\(|\[\s{0,40}/
const STRING_PREFIX = /[bruL@$]|["']{2}/
/** What precedes the credential in an HTTP header. */
const SCHEME = /(?:bearer|basic|token|(?<=authorization\W{1,8})[a-z][a-z-]{1,23}) {1,4}(?:["'] ?\+ ?["'])?/

const ASSIGNMENT = new RegExp(
  `(${NAME.source})${QUOTE}?(?:[\\])]|\\*\\*)?(?:${FIRM_JOINT}|(${LOOSE_JOINT}))[ \\t]{0,40}` +
    `(?:(${CALL.source})?(?:${STRING_PREFIX.source})?(${QUOTE}))?(?:${SCHEME.source})?(?=[^\\s"'\`]{8})`,
  'iy',
)

/** The assignment to the name in which `position` lies, or null. Its value is what the sticky `shape` matches. */
export function readAssignment(text: string, position: number, shape: RegExp): Assignment | null {
  ASSIGNMENT.lastIndex = position
  const match = ASSIGNMENT.exec(text)
  if (!match) return null
  const [whole, nameAfter, looseJoint, call, quote] = match
  const valueStart = position + whole.length
  shape.lastIndex = valueStart
  const value = shape.exec(text)?.[0]
  if (!value) return null
  NAME_BEFORE.lastIndex = position
  const name = `${NAME_BEFORE.exec(text)?.[1]}${nameAfter}`
  // The end of `AWS::ApiGateway::ApiKey` names a type.
  if (/^::[A-Z][A-Za-z]*[a-z]$/.test(name)) return null
  return {
    name: toWords(name),
    value,
    valueStart,
    isQuoted: quote !== undefined,
    isLoose: looseJoint !== undefined || call !== undefined,
  }
}

function toWords(name: string): string {
  return name
    .replace(/(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|[_.: -]+/g, '_')
    .replace(/^_|_$/g, '')
    .toLowerCase()
}
