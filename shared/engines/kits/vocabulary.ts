// The first three lists are part of every fingerprint id: a change to one gives pages new ids.

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/))

/** The names that a script's shape keeps. The language and the browser fix them, so no rebranding changes them. */
export const SCRIPT_WORDS = words(`async await break case catch class const continue do else false for function if let
  new null return switch this throw true try typeof var while $ ajax addEventListener alert append appendChild assign
  atob axios btoa classList cookie createElement document encodeURIComponent fetch forEach FormData getElementById
  headers history href Image innerHTML JSON length localStorage location Math method navigator onsubmit open post
  preventDefault querySelector querySelectorAll replace send sendBeacon setInterval setRequestHeader setTimeout
  stringify submit textContent then url userAgent value WebSocket window XMLHttpRequest action body`)

/** The attributes whose presence the skeleton keeps. */
export const STRUCTURAL_ATTRIBUTES = words(`action autocomplete autofocus colspan disabled for hidden maxlength name
  novalidate onchange onclick oninput onkeyup onload onsubmit pattern placeholder readonly required role src`)

/** Tags that come and go with the wording, or that a parser supplies when they are missing. */
export const IGNORED_TAGS = words('html head body tbody b i u em strong br wbr sup sub font')

/** Words from which any author, or a CSS framework, makes the names in a login page. */
export const COMMONPLACE_WORDS = words(`absolute account action actions active addon alert align aligned app area around
  auth auto badge banner bar base basic between black block blue body bold border bottom box brand btn button buttons
  callout card cell center centered check checkbox clearfix close code col collapse column columns container content
  control controls copyright csrf current custom danger dark default desktop dialog display divider email end error
  expand expanded feedback field fields fixed flex float floating fluid focus font foot footer forgot form full gap gray
  green grey grid group grow head header heading help hero hidden hint home hover html icon image img index indigo info
  inline inner input inputs invalid item items justify label large layout lead leading left level light link links list
  log login logo main margin max media medium menu message middle min mobile modal msg muted name nav navbar needs next
  none normal notification offset only outer outline overflow padding page panel pass passwd password php pill primary
  pull pwd red redirect relative remember responsive right ring root rounded row screen secondary section segment select
  semibold session shadow show sign signin signup size slate small space stacked start static sticky submit subtitle
  success table tablet text tight title toggle token top tracking transition underline uppercase user username validate
  validation view visually warning waves effect white wide wrap wrapper`)

/** Frameworks that put their own prefix on every class. */
export const FRAMEWORK_PREFIXES = words('ant bi chakra el fa glyphicon has ion is mat mdc mdl mui pure uk v w3')

/** Often imitated. Brands whose name is an everyday word are left out. */
export const BRANDS: string[] = `adobe, airbnb, amazon, american express, apple, bank of america, barclays, binance,
  chase, citibank, coinbase, dhl, docusign, dropbox, ebay, facebook, fedex, github, gmail, google, hsbc, icloud,
  instagram, linkedin, mastercard, metamask, microsoft, netflix, office 365, okta, onedrive, outlook, paypal, revolut,
  roblox, royal mail, santander, sharepoint, spotify, trezor, trust wallet, usps, wells fargo, wetransfer, whatsapp,
  yahoo`.split(/,\s+/)
