export function isYes(answer: string | undefined): boolean {
  return /^(y|yes|ok|s|si|sì|sí|oui|ja)$/.test(answer?.trim().normalize().toLowerCase() ?? "");
}
