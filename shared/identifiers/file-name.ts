const words = (text: string) => new Set(text.split(/\s+/))

/** Endings of file names. None is a top-level domain, or in use as a private one. */
const EXTENSIONS = words(
  `7z accdb ace apk appx arj asar asp aspx au3 avi bak bash bat bin bmp bz2 cfg cgi chm class cmd conf config cpl cpp
  crt crx csproj css csv dat db deb dex dll dmg dmp doc docm docx dotm dotx drv dylib elf eml exe gif gz hta htm html
  hwp ico img inf ini ipa iso jar jpeg jpg js jse json jsp jsx kext ko lnk lock log lua mjs mp3 mp4 msc msg msi msix
  ocx odt ost pdb pdf pem php pif pkg plist png ppam pps ppsx ppt pptm pptx ps1 psd1 psm1 pst pyc pyd pyw rar rb rdp reg
  rpm rtf scpt scr sct sql sqlite svg swf sys tar tgz tiff tlb tmp toml ts tsv tsx ttf txt url vba vbe vbs vhd vhdx war
  wav webp woff woff2 wsf xlam xll xls xlsb xlsm xlsx xml xpi xsl xz yaml yar yara yml`,
)

/** Top-level domains that a report more often means as the ending of a file. */
const USUALLY_FILES = words('cab java md mov ps pub py sh so tf zip')

/** Top-level domains that end some files too. */
const SOMETIMES_FILES = words('ai app cc com ml one pl pm rs run')

/** Whether a name with this ending, in lower case, is a file. */
export function namesFile(ending: string): 'always' | 'usually' | 'sometimes' | 'never' {
  if (EXTENSIONS.has(ending)) return 'always'
  if (USUALLY_FILES.has(ending)) return 'usually'
  return SOMETIMES_FILES.has(ending) ? 'sometimes' : 'never'
}
