// Zones of the IANA database, through Intl. Intl has their offsets but not their abbreviations.
import { memoize } from "../cache.js";
import type { TimeZone, ZoneState } from "./zone.js";

/** By region: each offset in hours, and what it is called there. With a slash, the second name is summer time's. */
const ABBREVIATIONS: [region: RegExp, names: string][] = [
  [/^Europe\/(London|Belfast|Guernsey|Jersey|Isle_of_Man)|^GB/, "0=GMT 1=BST"],
  [/^Europe\/Dublin|^Eire/, "0=GMT 1=IST"],
  [/^Europe\/(Moscow|Simferopol|Kirov|Volgograd)/, "3=MSK 4=MSK/MSD"],
  [/^Europe\/(Istanbul|Minsk)/, "2=EET 3=/EEST"],
  [/^Africa\/(Johannesburg|Maseru|Mbabane)/, "2=SAST"],
  [/^Africa\/(Casablanca|El_Aaiun)/, ""],
  [/^Asia\/(Jerusalem|Tel_Aviv)|^Israel/, "2=IST 3=IDT"],
  [
    /^Europe|^Arctic|^[CEMW]ET$|^Poland|^Portugal|^Egypt|Canary|Madeira|Faroe|Faeroe|Cairo|Tripoli|Tunis|Algiers|Ceuta|Beirut|Nicosia|Famagusta|Gaza|Hebron/,
    "0=WET 1=CET/WEST 2=EET/CEST 3=/EEST",
  ],
  [/^Africa|Reykjavik|^Iceland|GMT$|Greenwich/, "0=GMT 1=WAT 2=CAT 3=EAT"],
  [/Tokyo|^Japan/, "9=JST"],
  [/Seoul|Pyongyang|^ROK/, "9=KST"],
  [/Shanghai|Chongqing|Taipei|Maca[ou]|^PRC|^ROC/, "8=CST 9=CDT"],
  [/Hong_?[Kk]ong/, "8=HKT 9=HKST"],
  [/Kolkata|Calcutta/, "5.5=IST"],
  [/Karachi/, "5=PKT 6=PKST"],
  [/Manila/, "8=PST"],
  [/Jakarta|Pontianak|Makassar|Jayapura/, "7=WIB 8=WITA 9=WIT"],
  [/^Australia\/(?!Lord_Howe)/, "8=AWST 9=AWDT 9.5=ACST 10.5=ACDT 10=AEST 11=AEDT"],
  [/Auckland|McMurdo|^NZ$/, "12=NZST 13=NZDT"],
  [/Guam|Saipan|Pago_Pago|Midway/, "10=ChST -11=SST"],
  [/Havana|^Cuba/, "-5=CST -4=CDT"],
  [
    /^America\/(Argentina|Buenos_Aires|Asuncion|Bogota|Caracas|Guayaquil|Guyana|La_Paz|Lima|Santiago|Boa_Vista|Campo_Grande|Cuiaba|Eirunepe|Manaus|Porto_Velho|Rio_Branco|Sao_Paulo|Montevideo)/,
    "",
  ],
  [
    /^America|^US|^Canada|^Mexico|^[EMH]ST$|Honolulu|Bermuda/,
    "-2.5=NDT -3.5=NST -3=/ADT -4=AST/EDT -5=EST/CDT -6=CST/MDT -7=MST/PDT -8=PST/AKDT -9=AKST/HDT -10=HST",
  ],
];

/** ICU accepts abbreviations such as PST and IST as zones; the IANA database has only these short names. */
const SHORT_NAMES = /^(?:[CEMW]ET|[EMH]ST|GMT|PRC|RO[CK]|GB|NZ)$/;
const HALF_YEAR = 182 * 86_400;
const LAST_DATE_SECONDS = 8.64e12;

function numericName(offset: number): string {
  const minutes = Math.floor(Math.abs(offset) / 60);
  const digits = String(Math.floor(minutes / 60) * 100 + (minutes % 60)).padStart(4, "0");
  return (offset < 0 ? "-" : "+") + (minutes % 60 === 0 ? digits.slice(0, 2) : digits);
}

function offsetReader(name: string): ((seconds: number) => number) | undefined {
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat("en-US", { timeZone: name, timeZoneName: "longOffset", year: "numeric" });
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
  return (seconds) => {
    const text = format.format(Math.max(-LAST_DATE_SECONDS, Math.min(seconds, LAST_DATE_SECONDS)) * 1000);
    const [, sign, hours = 0, minutes = 0, rest = 0] = /GMT(.)(\d+):(\d+)(?::(\d+))?/.exec(text) ?? [];
    const size = Number(hours) * 3600 + Number(minutes) * 60 + Number(rest);
    return sign === "+" ? size : 0 - size;
  };
}

export function namedZone(name: string): TimeZone | undefined {
  if (!/^[A-Z]/.test(name) || (name === name.toUpperCase() && !SHORT_NAMES.test(name))) return undefined;
  const offsetAt = offsetReader(name);
  if (!offsetAt) return undefined;
  const entries = ABBREVIATIONS.find(([region]) => region.test(name))?.[1].split(" ") ?? [];
  const abbreviate = (seconds: number, offset: number): string => {
    if (offset % 60 !== 0) return "LMT";
    const entry = entries.find((candidate) => candidate.startsWith(`${offset / 3600}=`));
    const [standard, summer] = entry?.split("=")[1].split("/") ?? [];
    const isSummer = summer && [-1, -0.5, 0.5, 1].some((step) => offsetAt(seconds + step * HALF_YEAR) < offset);
    return (isSummer ? summer : standard) || numericName(offset);
  };
  const stateAt = (seconds: number): ZoneState => {
    const offset = offsetAt(seconds);
    return { offset, abbreviation: abbreviate(seconds, offset) };
  };
  // Intl is slow, so one answer serves a whole day unless the offset changes within it.
  const stateOnDay = memoize((day): ZoneState | null => {
    const state = stateAt(Number(day) * 86_400);
    return offsetAt((Number(day) + 1) * 86_400) === state.offset ? state : null;
  });
  return (seconds) => stateOnDay(String(Math.floor(seconds / 86_400))) ?? stateAt(seconds);
}
