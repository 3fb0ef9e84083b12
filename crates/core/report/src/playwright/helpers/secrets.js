// Keeping secrets out of what a failure prints.

const secrets = new Set();

/** A text without our secrets, and without the words that may be another. */
export function scrub(text) {
  const random = /(?=[\w+/=.-]*\d)(?=[\w+/=.-]*[a-z])[\w+/=.-]{20,}/gi;
  const labelled = /((?:pass\w*|secret|token|key)\W{1,4}(?:is )?)\S+/gi;
  return withoutSecrets(text).replace(random, '[masked]').replace(labelled, '$1[masked]');
}

export function withoutSecrets(text = '') {
  return [...secrets].reduce((shown, it) => shown.replace(new RegExp(literally(it), 'gi'), '[masked]'), text);
}

/** A regular expression for just this text. */
export function literally(text) {
  return text.replace(/[^\w\s]/g, '\\$&');
}

/** Keeps a value out of what failures print. */
export function hide(value) {
  if (!value) return value;
  secrets.add(String(value));
  // Playwright would save a snapshot of the failing page, with what was typed into it.
  process.env.PLAYWRIGHT_NO_COPY_PROMPT = '1';
  return value;
}

/** A value that the recording does not hold. For personal data it has a stand-in. */
export function secret(variable, standIn) {
  const value = hide(process.env[variable]) ?? standIn;
  if (value === undefined) throw new Error(`Set ${variable}: the recording does not hold it.`);
  return value;
}
